"""Opening the stored round for a game file that may have been changed since."""

import logging
from contextlib import ExitStack
from typing import Literal

from hub.referee.clock import Clock
from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.storage import history
from hub.storage.backups import Backups
from hub.storage.rounds import Rounds
from hub.storage.seen_file import Seen, document_in
from hub.storage.seen_file import seen as seen
from hub.storage.store import Journal
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import Source
from props.gamefile.edits import describe, diff, merge
from props.gamefile.fields import Document

log = logging.getLogger("pfahler")

OnChange = Literal["stop", "apply", "fresh"]
MOST_SHOWN = 20
FORGOTTEN = (
    "%s still lists %d players whose data was deleted. They stay out of the game, unless you start with "
    "--fresh. The Evening page can take them out of the file."
)


def open_round(
    rounds: Rounds, source: Source, on_change: OnChange = "stop", clock: Clock | None = None
) -> Referee:
    """Return the referee of the stored round, or of a new one. The caller holds the directory's lock."""
    backups = Backups(rounds)
    if on_change != "fresh":
        _drop_unplayed_round(rounds, backups)
        backups.check_no_round_is_lost()
    if on_change == "fresh" or not rounds.current():
        with rounds.beginning(source, seen(source), after=backups.last_round()) as journal:
            return Referee(journal, clock)
    with rounds.read() as stored:
        backups.check_no_line_is_lost(stored)
        then = stored.fact("source") or {}
        now = seen(source, then)
        patch = (
            _changes_in(source, then, now, stored, on_change) if now["digest"] != then.get("digest") else None
        )
    if left_out := len(now.get("forgotten", ())):
        log.info(FORGOTTEN, source.name, left_out)

    def apply(transaction: Transaction) -> None:
        if patch:
            transaction.submit({"do": "edit", "patch": patch}, "file")
        transaction.save_facts(source=now)

    with ExitStack() as on_failure:
        on_failure.callback(stored.close)
        stored.begin_writing()
        referee = Referee(stored, clock)
        if patch is not None:
            referee.transact(apply)
        on_failure.pop_all()
    return referee


def _drop_unplayed_round(rounds: Rounds, backups: Backups) -> None:
    """Delete a new round that was made and never begun, so that the one in which play went on is opened."""
    number, newest = rounds.current(), backups.newest()
    if len(rounds.numbers()) > 1 and (not newest or newest.round < number) and rounds.is_unplayed(number):
        log.warning("Round %d was never begun, so round %d goes on.", number, rounds.numbers()[-2])
        rounds.delete(number)


def _changes_in(source: Source, then: Seen, now: Seen, stored: Journal, on_change: OnChange) -> Document:
    """Return what the file adds to the stored game.

    Raises PfahlerError if that may not or cannot be applied.
    """
    data = stored.path.parent.parent
    game = history.reopen(stored)
    current = game.setup.document()
    # Only what the organiser changed in the file counts. Tags enrolled on the dashboard are not lost.
    patch = diff(current, merge(current, diff(document_in(then) or current, document_in(now))))
    if not patch:
        return patch
    afresh = "To start afresh, add --fresh; the stored round is kept as a past one."
    if "rules" in patch:
        raise PfahlerError(
            f"{source.name} has other rules than the game stored in {data}. Give it its own --data. {afresh}"
        )
    if on_change == "stop":
        changes = describe(current, patch)
        rest = [f"and {len(changes) - MOST_SHOWN} more"] if len(changes) > MOST_SHOWN else []
        raise PfahlerError(
            f"{source.name} differs from the game stored in {data}:",
            *(f"  {change}" for change in changes[:MOST_SHOWN] + rest),
            f"To apply that to the stored game, add --apply. {afresh}",
        )
    try:
        game.edited(patch)
    except InvalidInputError as error:
        raise PfahlerError(
            f"The changes to {source.name} do not fit the game stored in {data}:",
            *(f"  {problem}" for problem in error.problems),
            f"Mend that in the file. {afresh}",
        ) from None
    if not (verdict := game.would({"do": "edit", "patch": patch})).ok:
        raise PfahlerError(f"The changes to {source.name} cannot be applied. {verdict.message} {afresh}")
    return patch
