"""One input from a request, to the referee, as far as its sender's role allows."""

from codecs import BOM_UTF8
from typing import Any

from flask import request

from hub import notices
from hub.referee.inputs import parse_input
from hub.rules.game import Game
from hub.rules.verdict import Input, accept
from hub.rules.viewer import ForbiddenError, Viewer
from hub.storage.entry import Entry
from hub.storage.store import StorageError
from hub.web.context import site
from hub.web.retries import mark_as_repeat, retry_key
from hub.web.staleness import check_round, check_rows
from props.errors import InvalidInputError, quoted

ACTIONS_A_MINUTE = 600
MOST_CODES = 4


def body() -> Input:
    """The request's JSON object."""
    try:
        return parse_input(request.get_data().removeprefix(BOM_UTF8))
    except InvalidInputError as error:
        raise InvalidInputError(f"The request cannot be read: {error}") from None


def act(viewer: Viewer, given: Input) -> dict[str, Any]:
    """The verdict as the viewer may read it, with its line. A request's `Idempotency-Key` acts once."""
    hub = site().hub
    if viewer.role == "screen":
        raise ForbiddenError("The public screen only shows the game.")
    if viewer.role == "player" and given.get("do") not in ("help", "safe"):
        site().actions.check(str(viewer))
        site().actions.count(str(viewer))
    if "t" in given:
        raise InvalidInputError('Leave out "t": the hub gives each input its time.')
    if _dismisses_notice(viewer, given):
        hub.notices.dismiss(given["alert"])
        return {**accept("dismissed", "An alert is dismissed.").as_json(), "line": None}
    key, scanned = _key(viewer), _take_codes(viewer, given)
    with hub.referee.lock:
        entry = hub.referee.journal.find(key) if key else None
        if entry:
            mark_as_repeat()
        try:
            entry = entry or _submit(viewer, given, scanned, key)
        except StorageError:
            _pass_on_a_call(given)
            raise
        verdict = entry.receipt
        if viewer.role != "gm":
            verdict = hub.referee.snapshot().verdict_for(viewer, entry.input, verdict)
    return {**verdict.as_json(), "line": entry.line}


def _submit(viewer: Viewer, given: Input, scanned: frozenset[str], key: str | None) -> Entry:
    referee = site().hub.referee
    game = referee.snapshot()
    if given.get("do") != "help":
        check_round(referee.round)
        check_rows(game)
    if viewer.role == "gm":
        return referee.submit(given, str(viewer), key)
    try:
        # Only its shape is read before the role is checked: a deeper check could tell a secret.
        game.actions.named_by(given).fields(game, given)
        given = game.permit(viewer, given, scanned)
        if given["do"] == "undo":
            _check_undo(game, viewer, given["line"])
        return referee.submit(given, str(viewer), key)
    except InvalidInputError as error:
        if viewer.role == "host":
            raise
        # What follows the first sentence suggests other ids, which are not all theirs to know.
        raise InvalidInputError(
            *(problem.partition(". ")[0].rstrip(".") + "." for problem in error.problems)
        ) from None


def _pass_on_a_call(given: Input) -> None:
    """A full disk stops the game, but those who run it must still hear of an emergency."""
    if given["do"] == "help":
        hub, player = site().hub, given["player"].lower()
        name = hub.referee.game.setup.name_of(player)
        message = f"{name} calls for help. This is real. The disk refuses the call, so nobody else has heard."
        hub.notices.post("help", message, player)


def _check_undo(game: Game[Any], viewer: Viewer, line: int) -> None:
    if (code := game.undoes_only(viewer)) is not None:
        last = site().hub.referee.journal.latest(1, code=code)
        if not last or last[0].line != line:
            raise ForbiddenError(f"You may undo only the last input whose verdict is {quoted(code)}.")


def _dismisses_notice(viewer: Viewer, given: Input) -> bool:
    is_dismissal = given.get("do") == "dismiss" and str(given.get("alert")).startswith(notices.PREFIX)
    return is_dismissal and viewer.role in ("gm", "host")


def _key(viewer: Viewer) -> str | None:
    key = retry_key()
    # A node's keys begin with its id, which is never empty.
    return f"/{viewer}/{key}" if key else None


def _take_codes(viewer: Viewer, given: Input) -> frozenset[str]:
    """The things whose printed codes the input carries. The codes themselves are never stored."""
    codes = given.pop("code", [])
    codes = [codes] if isinstance(codes, str) else codes
    if not (isinstance(codes, list) and len(codes) <= MOST_CODES and all(isinstance(c, str) for c in codes)):
        raise InvalidInputError(
            f"code: give the printed code as a string, or up to {MOST_CODES} of them in a list."
        )
    return frozenset(thing for code in codes if (thing := site().auth.scanned(viewer, code)))
