"""The HTTP API, as docs/http.md describes it."""

from typing import Any

from flask import Blueprint, Response, request

from hub.rules.viewer import ForbiddenError, Viewer
from hub.web.acting import act, body
from hub.web.context import signed_in, site, the_hub
from hub.web.staleness import check_round
from hub.web.views import view_of
from props.errors import InvalidInputError, quoted

PAGE = 1000
# The browser's clock may move the game's on by this much at most.
LONGEST_DOWNTIME_S = 400 * 24 * 3600
# A Pi with no internet has the date on which it was last switched off.
LONGEST_BREAK_S = 3 * 3600

blueprint = Blueprint("api", __name__)


@blueprint.before_app_request
def refuse_another_rounds_press() -> None:
    # An action is checked as it is decided, since a call for help counts in any round.
    if request.method == "POST" and request.endpoint != "api.actions":
        check_round(the_hub().referee.round)


@blueprint.get("/healthz")
def healthz() -> tuple[dict[str, Any], int]:
    hub = the_hub()
    checks = {"broker": hub.gateway.link.subscribed, "journal": hub.referee.fault is None}
    return {"ok": all(checks.values()), **checks}, 200 if all(checks.values()) else 503


@blueprint.get("/api/state")
def state() -> dict[str, Any]:
    viewer, game = signed_in(), the_hub().referee.snapshot()
    return {**view_of(the_hub(), game, viewer, whole=True), "t": game.t}


@blueprint.post("/api/actions")
def actions() -> dict[str, Any]:
    return act(signed_in(), body())


@blueprint.get("/api/journal")
def journal() -> dict[str, Any]:
    signed_in("gm")
    after = request.args.get("after", "0")
    if not (after.isascii() and after.isdecimal() and len(after) < 16):
        raise InvalidInputError(f"after: {quoted(after)} is no line number. Give a whole number, 0 or more.")
    referee = the_hub().referee
    with referee.lock:
        entries = list(referee.journal.entries(int(after), PAGE))
    return {"entries": [entry.as_json() for entry in entries]}


@blueprint.get("/api/journal/<int(max=999999999999):line>/undo")
def preview_undo(line: int) -> dict[str, Any]:
    signed_in("gm")
    overturned, game = the_hub().referee.preview_undo(line)
    changed = [
        {"line": was.line, "was": was.verdict.as_json(), "now": now.verdict.as_json()}
        for was, now in overturned
    ]
    return {"changed": changed, "state": game.state()}


@blueprint.get("/api/links")
def links() -> dict[str, Any]:
    signed_in("gm")
    hub = the_hub()
    tokens = hub.secret_store.secrets("players", hub.referee.snapshot().setup.players)
    return {
        player: {"token": token, "url": hub.link(Viewer("player", player))}
        for player, token in tokens.items()
    }


@blueprint.post("/api/held/<int(max=999999999999):report>")
def rule_on_held(report: int) -> dict[str, Any]:
    viewer, ruling = signed_in(), body()
    referee = the_hub().referee
    if viewer.role != "host" or not referee.snapshot().sees_all(viewer):
        signed_in("gm")
    if not isinstance(ruling.get("count"), bool):
        raise InvalidInputError(
            'Send {"count": true} to count the report, or {"count": false} to discard it.'
        )
    t = None if ruling.get("t") is None else _number(ruling, "t")
    entry = referee.rule_on(report, ruling["count"], t)
    if entry is None:
        return {"ok": True, "code": "discarded", "message": "The report is discarded.", "line": None}
    return {**entry.verdict.as_json(), "line": entry.line}


@blueprint.post("/api/clock")
def set_clock() -> dict[str, Any]:
    """Move `t` on to agree with the sender's calendar clock. It never goes back."""
    viewer = signed_in("gm", "host")
    unix_s, referee = _number(body(), "unix_ms") / 1000, the_hub().referee
    with referee.lock:
        # A host plays too, and could otherwise run out the others' timers.
        if viewer.role == "host" and referee.clock.sure:
            raise ForbiddenError("The hub knows the time, so there is nothing to set.")
        epoch = referee.game.epoch
        t = unix_s - (epoch.timestamp() if epoch else referee.journal.fact("created"))
        jump_s = t - referee.clock.now()
        if jump_s > LONGEST_DOWNTIME_S:
            raise InvalidInputError("unix_ms: that is over a year on. Check the clock of this device.")
        if jump_s > LONGEST_BREAK_S and not epoch and referee.game.phase == "running":
            raise InvalidInputError(
                f"That would add {jump_s // 3600:.0f} hours of play, so the hub had the wrong date when this "
                "round began. Dismiss the alert and play on: the clock has only stood still."
            )
        referee.learn_time(t)
    return {"ok": True, "code": "noted", "message": "The game's clock is set.", "t": referee.clock.now()}


@blueprint.get("/api/stream")
def stream() -> Response:
    viewer, auth, streams = signed_in(), site().auth, site().streams
    pass_ = auth.pass_of(viewer)
    opened = streams.open(viewer, lambda: auth.pass_of(viewer) == pass_)
    has_left = request.environ.get("waitress.client_disconnected", lambda: False)
    response = Response(streams.events(opened, has_left), mimetype="text/event-stream")
    response.call_on_close(lambda: streams.close(opened))
    return response


def _number(given: dict[str, Any], name: str) -> float:
    if type(given.get(name)) not in (int, float) or not abs(given[name]) < 1e15:
        raise InvalidInputError(f"{name}: give a number.")
    return float(given[name])
