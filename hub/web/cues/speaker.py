"""A phone, laptop or TV that is left in a hall. It learns what to play, and never why."""

import time
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, make_response, redirect, request, send_file, url_for
from werkzeug.exceptions import NotFound

from hub.cues.sound_files import alias, sound_files
from hub.cues.speakers import Standing
from hub.cues.stage import Stage
from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.referee.live import Referee
from hub.settings import Settings
from hub.web.context import own_part, part, signed_in, site
from hub.web.page import render, the_page
from props.gamefile import GameFile
from props.gamefile.cue_parts import MEDIA_FILES, SOUNDS
from props.gamefile.fields import LONGEST_ID

ROLES = ("screen", "gm", "host")
WAIT_S = 3.0
# Music up to this size is unpacked whole, which loops with no gap.
SHORT_MUSIC = 2_000_000

blueprint = Blueprint("speaker", __name__)


def the_stage() -> Stage:
    """Return the hub's stage, which is made when it is first asked for."""
    return own_part(Stage, lambda: Stage(part(Referee), part(Gateway), part(Notices), part(Settings)))


def speaker_names(setup: GameFile) -> list[str]:
    return sorted({name for cue in setup.cues.values() for name in cue.speaker})


@blueprint.get("/speaker/in/<path:token>")
def sign_in(token: str) -> Response:
    """Sign in with a token, and go to the speaker page."""
    auth = site().auth
    response = make_response(redirect(url_for(".page"), 303))
    auth.sign_in(auth.admit(token), response)
    return response


@blueprint.get("/speaker")
def page() -> str:
    return render("cues/speaker.html", names=speaker_names(the_page(*ROLES).game.setup))


@blueprint.get("/speaker/next")
def next_sounds() -> dict[str, Any]:
    """Answer as soon as there is something to play or to stop, and else after a few seconds."""
    signed_in(*ROLES)
    began = time.monotonic()
    page_id, name, cursor = (request.args.get(key, "")[:LONGEST_ID] for key in ("page", "name", "after"))
    news = the_stage().speakers.news(page_id, name, cursor, WAIT_S, "mute" in request.args)
    setup, is_silenced = part(Referee).query(lambda game: (game.setup, bool(game.calls)))
    sounds = [cue for cue in news.cues if not is_silenced]
    cues = setup.cues.values()
    return {
        "cursor": news.cursor,
        "stop": news.stop or is_silenced,
        "play": [{"sound": _source(str(cue.sound)), "volume": cue.volume} for cue in sounds],
        "standing": {it.layer: _standing(it, since) for it, since in news.standing if not is_silenced},
        "sounds": sorted({_source(cue.sound) for cue in cues if cue.sound}),
        "names": speaker_names(setup),
        "crowded": news.crowded,
        "waited_ms": round((time.monotonic() - began) * 1000),
    }


@blueprint.get("/speaker/sounds/<known_as>")
def sound_file(known_as: str) -> Response:
    """Send a cue's sound, picture or video, given its alias."""
    signed_in(*ROLES)
    folder = part(Settings).game.parent.resolve()
    for name in sound_files(part(Referee).setup):
        if alias(folder, name) == known_as and (folder / name).is_file():
            suffix = PurePath(name).suffix.lower()
            return send_file(folder / name, MEDIA_FILES[suffix], download_name=known_as + suffix)
    raise NotFound("No cue has that file.")


def _standing(it: Standing, since: float) -> dict[str, Any]:
    name = getattr(it.cue, it.layer)
    path = part(Settings).game.parent / name
    return {
        "id": f"{it.number}/{it.at}",
        "source": _source(name),
        "since_s": round(since, 3),
        "fade_s": it.cue.fade_s,
        "volume": it.cue.volume,
        "loop": it.layer == "music" or it.cue.loop,
        "whole": name in SOUNDS or (path.is_file() and path.stat().st_size <= SHORT_MUSIC),
    }


def _source(name: str) -> str:
    """Return the name of a sound that the page synthesises, or the path of a file."""
    return (
        name if name in SOUNDS else url_for(".sound_file", known_as=alias(part(Settings).game.parent, name))
    )
