"""Firing cues by hand."""

from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlsplit

from flask import Blueprint
from markupsafe import Markup

from hub.cues.stage import stage_of
from hub.rules.telling import clock
from hub.rules.viewer import SCREEN
from hub.web.context import signed_in, the_hub
from hub.web.markup import qr
from hub.web.page import Page, render, the_page
from hub.web.plugins import STAFF
from hub.web.retries import mark_as_repeat, retry_key
from props.gamefile import GameFile
from props.gamefile.base import spoken
from props.gamefile.cues import Cue

blueprint = Blueprint("board", __name__)


@blueprint.get("/cues")
def board() -> str:
    page = the_page(*STAFF)
    link = f"{page.hub.url}/speaker/in/{quote(page.hub.token(SCREEN), safe='')}"
    # The guest reads every door's state, which a host who plays must not.
    guest = page.hub.broker.guest_address if page.hub.broker and page.backstage else None
    broker_host = urlsplit(page.hub.url).hostname
    return render(
        "cues/board.html",
        **_sheet(page),
        speaker_link=link,
        speaker_qr=_qr(link),
        guest=guest,
        broker_host=broker_host,
        poll=2,
    )


@lru_cache(maxsize=1)
def _qr(link: str) -> Markup:
    """The board is drawn again every few seconds, and this is most of its cost."""
    return qr(link, "The speaker’s sign-in")


def panel(page: Page) -> dict[str, Any] | None:
    return _sheet(page) if page.game.setup.cues else None


@blueprint.get("/api/cues")
def listed() -> dict[str, Any]:
    return _sheet(the_page(*STAFF))


@blueprint.post("/api/cues/<cue>/fire")
def fire(cue: str) -> dict[str, Any]:
    signed_in(*STAFF)
    stage, cue, key = stage_of(the_hub()), cue.lower(), retry_key()
    if stage.has_fired(cue, key):
        mark_as_repeat()
    return stage.fire_by_hand(cue, key).as_json()


@blueprint.post("/api/cues/stop")
def stop() -> dict[str, Any]:
    signed_in(*STAFF)
    return stage_of(the_hub()).stop().as_json()


def _sheet(page: Page) -> dict[str, Any]:
    stage, setup = stage_of(page.hub), page.game.setup
    cues = [
        {
            "id": cue_id,
            "name": cue.name or spoken(cue_id).capitalize(),
            "when": _when(setup, cue),
            "does": _does(cue),
            # A count that goes up would tell a host who plays that a door has been unlocked.
            "fired": stage.fired[cue_id] if page.backstage else None,
        }
        for cue_id, cue in setup.cues.items()
    ]
    return {
        "cues": cues,
        "silenced": bool(page.game.calls),
        "speakers": stage.speakers.listening(),
        "has_sound": any(cue.sound for cue in setup.cues.values()),
    }


def _when(setup: GameFile, cue: Cue) -> str:
    if cue.clock_s is not None:
        return f"At {clock(cue.clock_s)} of play"
    if not (cue.verdict or cue.alert):
        return "Only by hand"
    codes = " or ".join(f"“{code}”" for code in cue.verdict or cue.alert)
    words = [f"{'The first' if cue.first_only else 'Each'} {'verdict' if cue.verdict else 'alert'} {codes}"]
    for lead, section, ids in (
        ("for", "players", cue.player),
        ("at", "doors", cue.door),
        ("at", "", cue.node),
    ):
        if ids:
            words.append(f"{lead} {' or '.join(setup.name_of(i, section) if section else i for i in ids)}")
    return " ".join(words)


def _does(cue: Cue) -> list[str]:
    effects = [f"Sound: {cue.sound}{' on ' * bool(cue.speaker)}{', '.join(cue.speaker)}"] if cue.sound else []
    if light := cue.light:
        nodes = f"{len(light.nodes)} nodes" if len(light.nodes) > 1 else "".join(light.nodes) or "every node"
        effects.append(
            f"Light: {light.colour}, {light.pattern}, {'across' if light.step_s else 'on'} {nodes}"
        )
    return effects + [f"MQTT: {message.topic}" for message in cue.mqtt]
