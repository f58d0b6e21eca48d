"""From one round to the next, and deleting the players' data."""

import shutil
import tomllib
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from re import Pattern
from stat import S_IMODE
from typing import Any

from hub.referee.live import Referee
from hub.rules.forgetting import mentions, name_pattern, without_players
from hub.rules.game import Game
from hub.rules.verdict import Verdict, refuse
from hub.settings import BUNDLES
from hub.storage.atomic_files import DRAFTS, sync_folder, write_whole
from hub.storage.backups import Backups
from hub.storage.errors import StorageError
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SecretStore
from hub.storage.seen_file import Seen, forgetting_all, seen
from hub.storage.store import Journal
from props.errors import PfahlerError
from props.gamefile import GameFile, Source, parse_game, read_game
from props.gamefile.edits import diff, rewrite

CALL_IS_OPEN = refuse("wrong_phase", "Somebody is calling for help. Give the all-clear first.")
MAY_NAME_PLAYERS = (f"{BUNDLES}/hub", "cues.json")
"""What else in the data directory goes with the players' data."""


class RoundRefusedError(PfahlerError):
    """A new round may not begin now."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.message)
        self.verdict = verdict


def begin_round(
    referee: Referee,
    rounds: Rounds,
    source: Source,
    refusal: Callable[[Game[Any]], Verdict | None] = lambda _: None,
) -> None:
    """Start a round of this game. The last one stays on the disk as a past round; sign-ins are kept.

    Raises RoundRefusedError during a call for help, or if `refusal(game)` gives a reason at the very moment
    of the change. Raises StorageError; the old round then goes on.
    """
    with rounds.changing:
        _change(referee, rounds, lambda _: source, refusal, lambda on_disk: on_disk)


def forget_players(referee: Referee, rounds: Rounds, secret_store: SecretStore) -> list[str]:
    """Begin a round with no players, and delete every earlier round, backup, sign-in and code of theirs.

    Returns the ids and texts of the set-up that still hold one of their names. Raises as `begin_round`.
    """
    names = name_pattern(referee.setup)

    def emptied(game: Game[Any]) -> Source:
        # It is written anew, since the old text's comments may name people too.
        return parse_game(rewrite("", without_players(game.setup.document(), game.setup.players)), "the game")

    with rounds.changing:
        _change(referee, rounds, emptied, lambda _: None, forgetting_all)
        try:
            secret_store.revoke("players", list(secret_store.known("players")))
            secret_store.revoke("staff", _named_links(secret_store, names))
            secret_store.revoke("codes", _codes_of_nothing(secret_store, referee.setup))
            _delete_the_past(rounds, referee.round_number)
        except OSError as error:
            raise StorageError(f"Not all could be deleted ({error}). Mend that, and press again.") from error
    return list(dict.fromkeys(mentions(referee.setup.document(), names))) if names else []


def clear_game_file(referee: Referee, path: Path) -> None:
    """Take every player out of the game file, and every comment that names one. Raises PfahlerError."""
    path = path.resolve()
    source = read_game(path)
    if (names := name_pattern(source.game)) is None:
        return
    document = source.game.document()
    text = rewrite(source.text, diff(document, without_players(document, source.game.players)))
    cleared = parse_game(_without_comments(text, names), source.name)
    try:
        write_whole(path, cleared.text.encode(), S_IMODE(path.stat().st_mode))
    except OSError as error:
        raise StorageError.writing(path, error.strerror) from None
    # What the organiser had typed into the file meanwhile must still be offered at the next start.
    if seen(source)["digest"] == (referee.query_journal(lambda j: j.fact("source")) or {}).get("digest"):
        referee.save_facts(source=seen(cleared))


def _change(
    referee: Referee,
    rounds: Rounds,
    source_for: Callable[[Game[Any]], Source],
    refusal: Callable[[Game[Any]], Verdict | None],
    remember: Callable[[Seen], Seen],
) -> None:
    def begin(game: Game[Any], old: Journal) -> AbstractContextManager[Journal]:
        if verdict := CALL_IS_OPEN if game.calls else refusal(game):
            raise RoundRefusedError(verdict)
        on_disk = old.fact("source")
        return rounds.beginning(source_for(game), on_disk and remember(on_disk))

    referee.change_round(begin)


def _named_links(secret_store: SecretStore, names: Pattern[str] | None) -> list[str]:
    """Return the staff's named links, such as `host:Sam`, that bear one of these names."""
    return [link for link in secret_store.known("staff") if names and names.search(link.partition(":")[2])]


def _codes_of_nothing(secret_store: SecretStore, setup: GameFile) -> list[str]:
    """The names of the codes whose thing is not in the set-up, such as an exit sign of an earlier player."""
    parts = ((name, *name.partition("/")[::2]) for name in secret_store.known("codes"))
    return [name for name, section, thing in parts if thing not in getattr(setup, section, [thing])]


def _delete_the_past(rounds: Rounds, current: int) -> None:
    for number in rounds.numbers():
        if number != current:
            rounds.delete(number)
    Backups(rounds).delete_all()
    drafts = [*rounds.data.glob(DRAFTS), *rounds.data.glob(f"rounds/{DRAFTS}")]
    for path in [*drafts, *(rounds.data / name for name in MAY_NAME_PLAYERS)]:
        with suppress(FileNotFoundError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for folder in [rounds.data, *filter(Path.is_dir, rounds.data.iterdir())]:
        sync_folder(folder)


def _without_comments(text: str, names: Pattern[str]) -> str:
    """Return a TOML text without the comments that hold one of the names."""
    lines, meaning = text.split("\n"), tomllib.loads(text)
    for number, line in enumerate(lines):
        for start in (
            place for place, letter in enumerate(line) if letter == "#" and names.search(line, place)
        ):
            # A # within a string begins no comment. Cutting there changes what the text means.
            shorter = [
                *lines[:number],
                line[:start].rstrip() + "\r" * line.endswith("\r"),
                *lines[number + 1 :],
            ]
            with suppress(tomllib.TOMLDecodeError):
                if tomllib.loads("\n".join(shorter)) == meaning:
                    lines[number] = shorter[number]
                    break
    return "\n".join(lines)
