"""A phone or laptop that is left in a hall. It learns which sound to play, and never why."""

import time
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, make_response, redirect, request, send_file, url_for
from werkzeug.exceptions import NotFound

from hub.cues.sound_files import alias, sound_files
from hub.cues.stage import stage_of
from hub.web.context import signed_in, site, the_hub
from hub.web.page import render, the_page
from props.gamefile import GameFile
from props.gamefile.cues import SOUND_FILES, Cue
from props.gamefile.fields import LONGEST_ID

ROLES = ("screen", "gm", "host")
WAIT_S = 3.0

blueprint = Blueprint("speaker", __name__)


@blueprint.get("/speaker/in/<path:token>")
def sign_in(token: str) -> Response:
    auth = site().auth
    response = make_response(redirect(url_for(".page"), 303))
    auth.sign_in(auth.admit(token), response)
    return response


@blueprint.get("/speaker")
def page() -> str:
    cues = the_page(*ROLES).game.setup.cues.values()
    return render("cues/speaker.html", names=sorted({name for cue in cues for name in cue.speaker}))


@blueprint.get("/speaker/next")
def next_sounds() -> dict[str, Any]:
    """Answers as soon as there is something to play or to stop, and else after a few seconds."""
    signed_in(*ROLES)
    began = time.monotonic()
    page_id, name, cursor = (request.args.get(key, "")[:LONGEST_ID] for key in ("page", "name", "after"))
    news = stage_of(the_hub()).speakers.news(page_id, name, cursor, WAIT_S)
    setup, is_silenced = _setup_and_silence()
    return {
        "cursor": news.cursor,
        "stop": news.stop or is_silenced,
        "play": [{"sound": _source(cue), "volume": cue.volume} for cue in news.cues if not is_silenced],
        "sounds": sorted({_source(cue) for cue in setup.cues.values() if cue.sound}),
        "crowded": news.crowded,
        "waited_ms": round((time.monotonic() - began) * 1000),
    }


@blueprint.get("/speaker/sounds/<known_as>")
def sound_file(known_as: str) -> Response:
    signed_in(*ROLES)
    folder = the_hub().settings.game.parent.resolve()
    for name in sound_files(_setup_and_silence()[0]):
        if alias(folder, name) == known_as and (folder / name).is_file():
            suffix = PurePath(name).suffix.lower()
            return send_file(folder / name, SOUND_FILES[suffix], download_name=known_as + suffix)
    raise NotFound("No cue has that sound.")


def _setup_and_silence() -> tuple[GameFile, bool]:
    referee = the_hub().referee
    with referee.lock:
        return referee.game.setup, bool(referee.game.calls)


def _source(cue: Cue) -> str:
    """The name of a sound that the page synthesises, or the path of a file."""
    if cue.sound_file is None:
        return str(cue.sound)
    return url_for(".sound_file", known_as=alias(the_hub().settings.game.parent, cue.sound_file))
