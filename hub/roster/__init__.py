"""A roster: the players, from a spreadsheet's CSV, as a patch to the game."""

from dataclasses import dataclass

from hub.roster.casting import cast, casting_of, player_model
from hub.roster.columns import Entry, Reading, header_worth, read_entries
from hub.roster.sheet import read_sheet
from hub.roster.tags import UID_FORMATS
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile import GameFile, validate
from props.gamefile.edits import diff, merge
from props.gamefile.fields import Document
from props.gamefile.limits import MOST_PROBLEMS
from props.text import decode_text, is_guessed, refuse_over

__all__ = ["LARGEST_ROSTER", "UID_FORMATS", "Roster", "equip", "read_roster", "roster_of"]

LARGEST_ROSTER = 1_000_000


@dataclass(frozen=True)
class Roster:
    """The change that a roster makes, and what its reader should know about how it was read."""

    patch: Document
    notes: list[str]


def read_roster(data: bytes, name: str, game: GameFile, uid_format: str = "auto") -> Roster:
    if uid_format not in UID_FORMATS:
        raise InvalidInputError(
            f"There is no UID format {quoted(uid_format)}. {suggestion(uid_format, UID_FORMATS)}"
        )
    refuse_over(LARGEST_ROSTER, len(data), name)
    text = decode_text(data, name)
    known = player_model(game).model_fields
    reading = read_entries(read_sheet(text, name, header_worth), known, uid_format)
    if not reading.entries and not reading.problems:
        raise InvalidInputError(f"{name}: there is nobody under the headings. Add a row for each player.")
    if is_guessed(data):
        reading.notes.append(
            'The file was read as Western European. If an accent is wrong, save it as "CSV UTF-8".'
        )
    return _enlist(game, reading, name)


def roster_of(names: list[str], source: str, game: GameFile) -> Roster:
    """The roster that has these names and nothing more."""
    entries = [Entry(number, "", {"name": name}) for number, name in enumerate(names, 1)]
    return _enlist(game, Reading(entries), source)


def equip(game: GameFile) -> Document:
    """Return a patch with the things that the game's players need and lack."""
    return casting_of(game).equip(game)


def _enlist(game: GameFile, reading: Reading, name: str) -> Roster:
    before = game.document()
    after = merge(before, cast(game, reading))
    problems = [f"{name}: {problem}" for problem in reading.problems]
    try:
        changed = validate(after, name)
        if equipment := equip(changed):
            validate(after := merge(after, equipment), name)
    except InvalidInputError as error:
        problems += error.problems
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [f"{name}: there are more faults than these. Mend these first."]
    if problems:
        raise InvalidInputError(*problems)
    return Roster(diff(before, after), reading.notes)
