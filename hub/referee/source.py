"""Opening the stored round for a game file that may have been changed since."""

import hashlib
import json
from typing import Any, Literal

from hub.referee.clock import Clock
from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.storage import history
from hub.storage.backups import Backups
from hub.storage.rounds import Rounds
from hub.storage.store import Journal
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import Source
from props.gamefile.edits import describe, diff, merge

OnChange = Literal["stop", "apply", "fresh"]
MOST_SHOWN = 20


def seen(source: Source) -> dict[str, Any]:
    """How a journal remembers the file on disk. Deleting the players' data leaves only the digest."""
    document = source.game.document()
    digest = hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
    return {"digest": digest, "document": document}


def open_round(
    rounds: Rounds, source: Source, on_change: OnChange = "stop", clock: Clock | None = None
) -> Referee:
    """The referee of the stored round, or of a new one. The caller holds the directory's lock."""
    backups = Backups(rounds)
    if on_change != "fresh":
        backups.check_no_round_is_lost()
    if on_change == "fresh" or not rounds.current():
        newest = backups.newest()
        return Referee(rounds.begin(source, seen(source), after=newest.round if newest else 0), clock)
    with rounds.read() as stored:
        backups.check_no_line_is_lost(stored)
        patch = _changes_in(source, stored, rounds, on_change)
    stored.begin_writing()
    referee = Referee(stored, clock)

    def apply(transaction: Transaction) -> None:
        if patch:
            transaction.submit({"do": "edit", "patch": patch}, "file")
        transaction.save_facts(source=seen(source))

    if patch is not None:
        referee.transact(apply)
    return referee


def _changes_in(
    source: Source, stored: Journal, rounds: Rounds, on_change: OnChange
) -> dict[str, Any] | None:
    """What the file adds to the stored game; None if it is the same file as the last time."""
    now, then = seen(source), stored.fact("source") or {}
    if now["digest"] == then.get("digest"):
        return None
    game = history.reopen(stored)
    current = game.setup.document()
    # Only what the organiser changed in the file counts. Tags enrolled on the dashboard are not lost.
    patch = diff(current, merge(current, diff(then.get("document", current), now["document"])))
    if not patch:
        return patch
    afresh = "To start afresh, add --fresh; the stored round is kept as a past one."
    if "rules" in patch:
        raise PfahlerError(
            f"{source.name} has other rules than the game stored in {rounds.data}. "
            f"Give it its own --data. {afresh}"
        )
    if on_change == "stop":
        changes = describe(current, patch)
        rest = [f"and {len(changes) - MOST_SHOWN} more"] if len(changes) > MOST_SHOWN else []
        raise PfahlerError(
            f"{source.name} differs from the game stored in {rounds.data}:",
            *(f"  {change}" for change in changes[:MOST_SHOWN] + rest),
            f"To apply that to the stored game, add --apply. {afresh}",
        )
    try:
        game.edited(patch)
    except InvalidInputError as error:
        raise PfahlerError(
            f"The changes to {source.name} do not fit the game stored in {rounds.data}:",
            *(f"  {problem}" for problem in error.problems),
            f"Mend that in the file. {afresh}",
        ) from None
    if not (verdict := game.would({"do": "edit", "patch": patch})).ok:
        raise PfahlerError(f"The changes to {source.name} cannot be applied. {verdict.message} {afresh}")
    return patch
