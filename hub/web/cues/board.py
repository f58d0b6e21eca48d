"""Firing cues by hand."""

from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlsplit

from flask import Blueprint
from markupsafe import Markup

from hub.addresses import Addresses
from hub.mqtt.broker import OwnBroker
from hub.rules.telling import clock
from hub.rules.viewer import SCREEN
from hub.web.context import part, part_or_none, signed_in
from hub.web.cues.speaker import speaker_names, the_stage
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
    """Render the Cues page."""
    page = the_page(*STAFF)
    addresses, broker = part(Addresses), part_or_none(OwnBroker)
    link = f"{addresses.url}/speaker/in/{quote(addresses.token(SCREEN), safe='')}"
    # The guest reads every door's state, which a host who plays must not.
    guest = broker.guest_address if broker and page.backstage else None
    broker_host = urlsplit(addresses.url).hostname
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
    """Return the speaker's QR code. It is cached, since the page is drawn again every few seconds."""
    return qr(link, "The speaker’s sign-in")


def panel(page: Page) -> dict[str, Any] | None:
    """Return what the dashboard's panel of cues needs, or None if the game has no cues."""
    return _sheet(page) if page.game.setup.cues else None


@blueprint.get("/api/cues")
def listed() -> dict[str, Any]:
    return _sheet(the_page(*STAFF))


@blueprint.post("/api/cues/<cue>/fire")
def fire(cue: str) -> dict[str, Any]:
    signed_in(*STAFF)
    stage, cue, key = the_stage(), cue.lower(), retry_key()
    if stage.has_fired(cue, key):
        mark_as_repeat()
    return stage.fire_by_hand(cue, key).as_json()


@blueprint.post("/api/cues/<cue>/end")
def end(cue: str) -> dict[str, Any]:
    signed_in(*STAFF)
    return the_stage().end(cue.lower()).as_json()


@blueprint.post("/api/cues/stop")
def stop() -> dict[str, Any]:
    signed_in(*STAFF)
    return the_stage().stop().as_json()


def _sheet(page: Page) -> dict[str, Any]:
    stage, setup = the_stage(), page.game.setup
    # What plays or counts up would tell a host who plays that a door has been unlocked.
    lasting, waiting = (stage.speakers.lasting(), stage.waiting()) if page.backstage else (set(), {})
    followers = {following: cue_id for cue_id, cue in setup.cues.items() for following in cue.then}
    cues = [
        {
            "id": cue_id,
            "name": cue.name or spoken(cue_id).capitalize(),
            "when": _when(setup, cue, followers.get(cue_id))
            + f", after {cue.delay_s:g} s" * bool(cue.delay_s),
            "does": _does(cue),
            "playing": cue_id in lasting,
            "due_s": round(waiting[cue_id]) if cue_id in waiting else None,
            "fired": stage.fired[cue_id] if page.backstage else None,
        }
        for cue_id, cue in setup.cues.items()
    ]
    return {
        "cues": cues,
        "silenced": bool(page.game.calls),
        "speakers": stage.speakers.listening(),
        "has_sound": any(cue.sound or cue.music or cue.files for cue in setup.cues.values()),
        "unheard": [name for name in speaker_names(setup) if name not in stage.speakers.listening(True)],
    }


def _when(setup: GameFile, cue: Cue, leader: str | None) -> str:
    if cue.clock_s is not None:
        return f"At {clock(cue.clock_s)} of play"
    if cue.left_s is not None:
        return f"With {clock(cue.left_s)} left"
    if cue.puzzle:
        return f"On solving {' or '.join(setup.name_of(puzzle, 'puzzles') for puzzle in cue.puzzle)}"
    if not (cue.verdict or cue.alert):
        return f"Follows {setup.cues[leader].name or spoken(leader)}" if leader else "Only by hand"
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
    where = f"{' on ' * bool(cue.speaker)}{', '.join(cue.speaker)}"
    media = {"Sound": cue.sound, "Music": cue.music, "Picture": cue.picture, "Video": cue.video}
    effects = [f"{kind}: {name}{where}" for kind, name in media.items() if name]
    if light := cue.light:
        nodes = f"{len(light.nodes)} nodes" if len(light.nodes) > 1 else "".join(light.nodes) or "every node"
        effects.append(
            f"Light: {light.colour}, {light.pattern}, {'across' if light.step_s else 'on'} {nodes}"
        )
    effects += [f"MQTT: {message.topic}" for message in cue.mqtt]
    effects += [f"OSC: {osc.address}" for osc in cue.osc]
    effects += [f"DMX: {', '.join(dmx.channels) or 'for help'} at {dmx.to}" for dmx in cue.dmx]
    chained = {"Stops": cue.stops, "Then": cue.then}
    return effects + [f"{verb}: {', '.join(map(spoken, ids))}" for verb, ids in chained.items() if ids]
