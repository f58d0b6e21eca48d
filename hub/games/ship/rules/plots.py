"""What staff feed into the story: letters from people who are not played, and secrets."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from hub.games.ship.model import read_moment
from hub.games.ship.rules import diary, mail
from hub.games.ship.rules.aboard import NOT_PLAYED, Aboard
from hub.games.ship.rules.ids import LetterId, Who, number
from hub.games.ship.rules.rows import Confidence, Letter, Plot
from hub.rules.actions import Actions, PlayerId, Text
from hub.rules.verdict import Verdict, accept, refuse
from props.errors import InvalidInputError, quoted, suggestion

actions = Actions()

# A form gives whole minutes, so the present minute has begun already.
GRACE_S = 60
NOT_FOR_STAFF = refuse("not_yours", "That letter was not sent to a person whom staff play.")


def _has_readers(
    game: Aboard, to: list[str] | None = None, faction: str | None = None, everybody: bool = False, **_: Any
) -> None:
    if not (to or faction or everybody):
        raise InvalidInputError("The letter is for nobody. Choose passengers, a faction or everybody.")
    if faction and not _members(game, faction):
        hint = suggestion(faction, game.setup.factions)
        raise InvalidInputError(f"Nobody is in the faction {quoted(faction)}. {hint}")


@actions.add_checked(_has_readers)
def write(
    game: Aboard,
    as_: Who,
    text: Text,
    to: Annotated[list[PlayerId], Field(max_length=2000)] | None = None,
    faction: Who | None = None,
    everybody: bool = False,
    anonymous: bool = False,
    at: Annotated[datetime, PlainValidator(read_moment)] | None = None,
) -> Verdict:
    """Write as a person who is not played, now or `at` a time on the ship's clock."""
    if mail.is_blank(text):
        return mail.BLANK
    due = game.t if at is None else game.time_of(at)
    if due < game.t - GRACE_S:
        return refuse("too_late", "That time has passed. Choose a later one, or none to send it now.")
    letter = game.mint("letter")
    plot = Plot(as_, text, max(due, game.t), anonymous, tuple(dict.fromkeys(to or ())), faction, everybody)
    if due > game.t:
        game.plots.put(letter, plot)
        return accept("scheduled", f"A letter waits until {game.local_time(due):%A %H:%M}.", letter=letter)
    copies = _deliver(game, letter, plot)
    message = "A letter is on its way." if len(copies) == 1 else f"{len(copies)} letters are on their way."
    return accept("sent", message, letter=letter, copies=copies)


@actions.add
def recall(game: Aboard, letter: LetterId) -> Verdict:
    """Cancel a letter that still waits for its time."""
    if letter not in game.plots:
        return refuse("too_late", "That letter is no longer waiting.")
    game.plots.remove(letter)
    return accept("recalled", "The letter will not be sent.")


@actions.add
def write_back(game: Aboard, letter: LetterId, text: Text) -> Verdict:
    """Reply, as the same person, to what a player wrote to somebody who is not played."""
    return mail.answer_letter(game, letter, text) if _is_for_staff(game, letter) else NOT_FOR_STAFF


@actions.add
def file_away(game: Aboard, letter: LetterId) -> Verdict:
    """Mark such a letter as read, with no reply."""
    if not _is_for_staff(game, letter):
        return NOT_FOR_STAFF
    mail.mark_read(game, letter)
    return accept("read", "A letter is filed.")


@actions.add
def confide(game: Aboard, player: PlayerId, text: Text) -> Verdict:
    """Add a secret to a player's sheet."""
    if mail.is_blank(text):
        return mail.BLANK
    game.confidences.put(str(len(game.confidences)), Confidence(player, text.strip(), game.t))
    diary.tell(game, player, "You have learnt a secret. It is on your sheet.")
    return accept("confided", "A passenger learns a secret.")


def _is_for_staff(game: Aboard, letter: str) -> bool:
    return letter in game.letters and game.letters[letter].reader.startswith(NOT_PLAYED)


def _members(game: Aboard, faction: str) -> list[str]:
    factions = game.setup.factions
    return next((factions[name] for name in factions if name.casefold() == faction.casefold()), [])


def _deliver(game: Aboard, letter: str, plot: Plot) -> list[str]:
    """Post a copy to each who is aboard by now, and return the copies' ids."""
    wanted = {*plot.to, *(_members(game, plot.faction) if plot.faction else ())}
    readers = [player for player in game.setup.players if plot.everybody or player in wanted]
    is_for_one = len(plot.to) == 1 and not (plot.faction or plot.everybody)
    copies = {letter if is_for_one else f"{letter}-{reader}": reader for reader in readers}
    for copy, reader in copies.items():
        written = Letter(
            NOT_PLAYED + plot.sender, reader, plot.text, plot.t, copy, plot.anonymous, blind=False
        )
        mail.post(game, copy, written)
    return list(copies)


def deliver_due(game: Aboard) -> None:
    if game.phase == "over":
        return
    due = [(plot.t, number(letter), letter) for letter, plot in game.plots.items() if plot.t <= game.t]
    for *_, letter in sorted(due):
        _deliver(game, letter, game.plots[letter])
        game.plots.remove(letter)


def deadline(game: Aboard) -> float | None:
    return None if game.phase == "over" else min((plot.t for plot in game.plots.values()), default=None)
