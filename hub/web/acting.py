"""Takes one input from a request to the referee, as far as its sender's role allows."""

from codecs import BOM_UTF8
from typing import Any

from flask import g, request

from hub import notices
from hub.notices import Notices
from hub.referee.inputs import parse_input
from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.rules.actions import FieldError, advice_on, first_sentences
from hub.rules.game import Game
from hub.rules.shared import is_own_safety
from hub.rules.verdict import Input, accept
from hub.rules.viewer import ForbiddenError, Viewer
from hub.storage.entry import Entry
from hub.storage.store import Journal, StorageError
from hub.web.context import account, part, site
from hub.web.presses import giving_up_the_turn
from hub.web.retries import mark_as_repeat, retry_key
from hub.web.staleness import check_round, check_rows
from props.errors import InvalidInputError

ACTIONS_A_MINUTE = 600
MOST_CODES = 4
MOST_REVERSED = 100
"""How many reversed lines are looked past, for the newest that still stands."""


def body() -> Input:
    """Return the request's JSON object. Raises InvalidInputError if it has none."""
    try:
        return parse_input(request.get_data().removeprefix(BOM_UTF8))
    except InvalidInputError as error:
        raise InvalidInputError(f"The request cannot be read: {error}") from None


def act(viewer: Viewer, given: Input) -> dict[str, Any]:
    """Decide an input, and return the verdict as the viewer may read it, with its line.

    A request's `Idempotency-Key` acts once. Raises ForbiddenError, InvalidInputError, StalePressError or
    StorageError.
    """
    referee = part(Referee)
    _check_sender(viewer, given)
    if _dismisses_notice(viewer, given):
        part(Notices).dismiss(given["alert"])
        return {**accept("dismissed", "An alert is dismissed.").as_json(), "line": None}
    try:
        entry, is_repeat = _submit(viewer, given)
    except StorageError:
        if given.get("do") == "help":
            _report_unstored_call(viewer, given)
        raise
    except InvalidInputError as error:
        if viewer.role == "player":
            # The ids that an error suggests are not all a player's to know.
            raise first_sentences(error) from None
        raise FieldError(*error.problems, advice=advice_on(error)) from None
    if is_repeat:
        mark_as_repeat()
    if entry.input["do"] == "help":
        part(Notices).withdraw("help", entry.input["player"].lower())
    verdict = entry.receipt
    if viewer.role != "gm" and not is_own_safety(viewer, entry.input):
        verdict = referee.snapshot().verdict_for(viewer, entry.input, verdict)
    return {**verdict.as_json(), "line": entry.line}


def undoable(viewer: Viewer) -> Entry | None:
    """Return the one line that a viewer with `Game.undoes_only` may undo now, if there is one.

    A page that offers that undo takes both its words and its line from this entry.
    """
    referee = part(Referee)
    game = referee.snapshot()
    return referee.query_journal(lambda journal: _undoable(game, journal, viewer))


def _undoable(game: Game[Any], journal: Journal, viewer: Viewer) -> Entry | None:
    code = game.undoes_only(viewer)
    entries = journal.latest(MOST_REVERSED, code=code) if code else []
    return next((entry for entry in entries if game.still_stands(entry.t, entry.input)), None)


def _check_sender(viewer: Viewer, given: Input) -> None:
    if viewer.role == "screen":
        raise ForbiddenError("The public screen only shows the game.")
    if viewer.role == "player" and given.get("do") not in ("help", "safe"):
        site().actions.check(str(viewer))
        site().actions.count(str(viewer))
    if "t" in given:
        raise InvalidInputError('Leave out "t": the hub gives each input its time.')


def _submit(viewer: Viewer, given: Input) -> tuple[Entry, bool]:
    """Return the input's entry, and whether that is from an earlier try."""
    referee, sender, key, is_call = part(Referee), str(account()), _key(), given.get("do") == "help"
    # A call for help goes ahead of the deeds that wait, and must not spoil their dates.
    g.is_contact_noted = True
    t = None if is_call or viewer.role == "gm" else site().contacts.date(viewer)
    scanned = _take_codes(viewer, given) | _name_scanned(viewer, given)

    def work(transaction: Transaction) -> tuple[Entry, bool]:
        if repeat := transaction.find(key):
            return repeat, True
        if not is_call:
            check_round(referee.round)
            check_rows(transaction.game)
        return transaction.submit(_permitted(transaction, viewer, given, scanned), sender, key, t), False

    with giving_up_the_turn():
        return referee.transact(work, patient=not is_call)


def _permitted(transaction: Transaction, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
    if viewer.role == "gm":
        return given
    # Only its shape is read before the role is checked: a deeper check could tell a secret.
    transaction.game.actions.named_by(given).fields(transaction.game, given)
    if is_own_safety(viewer, given):
        return given
    game = transaction.snapshot()
    given = game.permit(viewer, given, scanned)
    if given["do"] == "undo" and game.undoes_only(viewer) is not None:
        last = _undoable(game, transaction.journal, viewer)
        if last is None or last.line != given["line"]:
            raise ForbiddenError("You may undo only the one that your page now offers. Look again.")
    return given


def _report_unstored_call(viewer: Viewer, given: Input) -> None:
    """Alert the staff to a call for help that the disk has refused."""
    player = viewer.player or str(given.get("player")).lower()
    name = part(Referee).setup.name_of(player)
    message = f"{name} calls for help. This is real. The disk refuses the call, so nobody else has heard."
    part(Notices).post("help", message, player)


def _dismisses_notice(viewer: Viewer, given: Input) -> bool:
    is_dismissal = given.get("do") == "dismiss" and str(given.get("alert")).startswith(notices.PREFIX)
    return is_dismissal and viewer.role in ("gm", "host")


def _key() -> str | None:
    key = retry_key()
    # A node's keys begin with its id, which is never empty.
    return f"/{account()}/{key}" if key else None


def _take_codes(viewer: Viewer, given: Input) -> frozenset[str]:
    """Take the printed codes out of the input, so that they are never stored, and return their things."""
    codes = given.pop("code", [])
    codes = [codes] if isinstance(codes, str) else codes
    if not (isinstance(codes, list) and len(codes) <= MOST_CODES and all(isinstance(c, str) for c in codes)):
        raise InvalidInputError(
            f"code: give the printed code as a string, or up to {MOST_CODES} of them in a list."
        )
    return frozenset(thing for code in codes if (thing := site().auth.scanned(viewer, code)))


def _name_scanned(viewer: Viewer, given: Input) -> frozenset[str]:
    """Put an id in each field that is `{"code": "AB2CD", "of": "props"}`, and return those things.

    A phone with no link can read a card's code, but cannot learn what bears it.
    """
    things = set()
    for field, value in given.items():
        if isinstance(value, dict) and value.keys() == {"code", "of"}:
            thing = site().auth.scanned(viewer, str(value["code"]))
            if thing is None:
                raise InvalidInputError("Nothing in this game bears that code.")
            section, _, given[field] = thing.partition("/")
            if section != value["of"]:
                raise InvalidInputError("That cannot be done with the card that you scanned.")
            things.add(thing)
    return frozenset(things)
