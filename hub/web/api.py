"""The HTTP API, as docs/http.md describes it."""

from typing import Any

from flask import Blueprint, Response, request

from hub.addresses import Addresses
from hub.mqtt.gateway import Gateway
from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.rules.viewer import ForbiddenError, Viewer
from hub.storage.secret_store import SecretStore
from hub.web.acting import act, body
from hub.web.context import account, part, signed_in, site
from props.errors import InvalidInputError, quoted

PAGE = 1000
# The browser's clock may move the game's on by this much at most.
LONGEST_DOWNTIME_S = 400 * 24 * 3600
# A Pi with no internet has the date on which it was last switched off.
LONGEST_BREAK_S = 3 * 3600

blueprint = Blueprint("api", __name__)


@blueprint.get("/healthz")
def healthz() -> tuple[dict[str, Any], int]:
    checks = {"broker": part(Gateway).link.subscribed, "journal": part(Referee).fault is None}
    return {"ok": all(checks.values()), **checks}, 200 if all(checks.values()) else 503


@blueprint.get("/api/state")
def state() -> dict[str, Any]:
    viewer, game = signed_in(), part(Referee).snapshot()
    return {**site().streams.views.of(game, viewer, "whole"), "t": game.t}


@blueprint.post("/api/actions")
def actions() -> dict[str, Any]:
    return act(signed_in(), body())


@blueprint.get("/api/journal")
def journal() -> dict[str, Any]:
    signed_in("gm")
    after = request.args.get("after", "0")
    if not (after.isascii() and after.isdecimal() and len(after) < 16):
        raise InvalidInputError(f"after: {quoted(after)} is no line number. Give a whole number, 0 or more.")
    entries = part(Referee).query_journal(lambda journal: list(journal.entries(int(after), PAGE)))
    return {"entries": [entry.as_json() for entry in entries]}


@blueprint.get("/api/journal/<int(max=999999999999):line>/undo")
def preview_undo(line: int) -> dict[str, Any]:
    signed_in("gm")
    verdict, overturned, game = part(Referee).preview(line)
    changed = [
        {"line": was.line, "was": was.verdict.as_json(), "now": now.verdict.as_json()}
        for was, now in overturned
    ]
    return {"verdict": verdict.as_json(), "changed": changed, "state": game.state()}


@blueprint.get("/api/links")
def links() -> dict[str, Any]:
    signed_in("gm")
    tokens = part(SecretStore).secrets("players", part(Referee).setup.players)
    return {
        player: {"token": token, "url": part(Addresses).link(Viewer("player", player))}
        for player, token in tokens.items()
    }


@blueprint.post("/api/held/<int(max=999999999999):report>")
def rule_on_held(report: int) -> dict[str, Any]:
    viewer, ruling = signed_in(), body()
    referee = part(Referee)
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
    unix_s, referee = _number(body(), "unix_ms") / 1000, part(Referee)

    def learn(transaction: Transaction) -> None:
        # A host plays too, and could otherwise run out the others' timers.
        if viewer.role == "host" and referee.clock.sure:
            raise ForbiddenError("The hub knows the time, so there is nothing to set.")
        epoch = transaction.game.epoch
        t = unix_s - (epoch.timestamp() if epoch else transaction.journal.fact("created"))
        jump_s = t - referee.clock.now()
        if jump_s > LONGEST_DOWNTIME_S:
            raise InvalidInputError("unix_ms: that is over a year on. Check the clock of this device.")
        if jump_s > LONGEST_BREAK_S and not epoch and transaction.game.phase == "running":
            raise InvalidInputError(
                f"That would add {jump_s // 3600:.0f} hours of play, so the hub had the wrong date when this "
                "round began. Dismiss the alert and play on: the clock has only stood still."
            )
        transaction.learn_time(t)

    referee.transact(learn)
    return {"ok": True, "code": "noted", "message": "The game's clock is set.", "t": referee.clock.now()}


@blueprint.get("/api/stream")
def stream() -> Response:
    owner, auth, streams = account(), site().auth, site().streams
    token = auth.token_of(owner)
    opened = streams.open(
        owner.viewer, lambda: auth.token_of(owner) == token, request.args.get("brief") == "1"
    )
    has_left = request.environ.get("waitress.client_disconnected", lambda: False)
    response = Response(streams.events(opened, has_left), mimetype="text/event-stream")
    response.call_on_close(lambda: streams.close(opened))
    return response


def _number(given: dict[str, Any], name: str) -> float:
    if type(given.get(name)) not in (int, float) or not abs(given[name]) < 1e15:
        raise InvalidInputError(f"{name}: give a number.")
    return float(given[name])
