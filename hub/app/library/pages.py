"""The library's own routes: the list of games, and what is done to a whole game."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import unquote

from flask import (
    Blueprint,
    Response,
    current_app,
    make_response,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import NotFound

from hub.app.library import transfer
from hub.app.library.auth import LibraryAuth
from hub.app.library.games import Library
from hub.app.library.hosting import Hosting
from hub.app.library.steps import PHASES, Steps
from hub.rules.spec import GameSpec
from hub.settings import BUNDLES
from hub.web.editor.folder import GameFolder
from hub.web.editor.pages import path_of
from hub.web.editor.parts import Given
from hub.web.editor.routes import read_given
from props.errors import InvalidInputError, PfahlerError

blueprint = Blueprint(
    "library",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/library/static/library",
)
PUBLIC = ("library.first_page", "library.health", "library.hello", "library.by_link", "library.by_form")


@dataclass(frozen=True)
class LibrarySite:
    """The parts that the library's routes work with."""

    library: Library
    hosting: Hosting
    steps: Steps
    auth: LibraryAuth


def site() -> LibrarySite:
    """Return the parts of the library that is answering this request."""
    found: LibrarySite = current_app.extensions["pfahler.library"]
    return found


@blueprint.get("/")
def first_page() -> Response:
    return make_response(redirect("/games", 303))


@blueprint.get("/healthz")
def health() -> dict[str, bool]:
    return {"ok": True}


@blueprint.get("/library/hello")
def hello() -> str:
    """Show the page that a phone opens to test the network."""
    return render_template("library/hello.html")


@blueprint.get("/in/<path:token>")
@blueprint.get("/library/in/<path:token>")
def by_link(token: str) -> Response:
    """Sign the game master in by her link."""
    site().auth.admit(token)
    response = make_response(redirect("/games", 303))
    site().auth.sign_in(response)
    return response


@blueprint.post("/library/in")
def by_form() -> Response:
    """Sign the game master in by a pasted token or link."""
    token = request.form.get("token", "").strip()
    return by_link(unquote(token.partition("/in/")[2]) if re.match(r"https?://.*/in/", token) else token)


@blueprint.get("/api/games")
def listing() -> dict[str, Any]:
    """List the games, the archived games and the installed kinds."""
    library = site().library
    return {
        "games": [_entry(game) for game in library.games()],
        "archived": [_entry(game) for game in library.games(archived=True)],
        "kinds": [_kind(rules, spec) for rules, spec in library.specs.items()],
    }


@blueprint.get("/games", strict_slashes=False)
def games() -> str:
    paths = {}
    for game in site().library.games():
        try:
            draft = game.read()
        except PfahlerError:
            continue
        paths[game.id] = path_of(draft, () if draft.problems else site().steps.of(draft))
    return render_template(
        "library/games.html", **listing(), paths=paths, library=site().library, phases=PHASES
    )


@blueprint.get("/games/<game>/export/game")
def export(game: str) -> Response:
    """Send a game as one file."""
    folder = site().library.find(game)
    site().hosting.take_in_changes(folder)
    packed = transfer.exported(folder)
    return send_file(packed, "application/zip", as_attachment=True, download_name=folder.id + transfer.SUFFIX)


@blueprint.get("/games/<game>/bundles/<node>")
def bundle(game: str, node: str) -> Response:
    """Send a node's bundle as a zip archive."""
    folder = site().library.find(game)
    path = folder.data / BUNDLES / f"node-{node}"
    if node not in folder.read().things("nodes") or not path.is_dir():
        raise NotFound("That node has no bundle. Make the bundles on the Provision step.")
    files = {
        f.relative_to(path.parent).as_posix(): f.read_bytes() for f in sorted(path.rglob("*")) if f.is_file()
    }
    return send_file(
        transfer.zipped(files), "application/zip", as_attachment=True, download_name=f"{path.name}.zip"
    )


@blueprint.post("/library/do/<action>")
def do(action: str) -> dict[str, Any]:
    """Carry out a button's action on the list of games."""
    library, given = site().library, read_given()
    game, rules = str(given.get("game")), str(given.get("rules"))
    opening: dict[str, Callable[[], GameFolder]] = {
        "new": lambda: library.make(rules, str(given.get("title", ""))),
        "sample": lambda: library.copy_sample(rules),
        "import": lambda: _import(given),
    }
    staying: dict[str, Callable[[], str]] = {
        "copy": lambda: f"Made {library.copy(library.find(game)).read().title}.",
        "archive": lambda: _archive(library.find(game)),
        "bring-back": lambda: (
            f"{_entry(library.bring_back(library.find(game, archived=True)))['title']} is back."
        ),
        "stop": site().steps.stop,
        "phones": lambda: site().steps.switch_phones(given),
    }
    if action in opening:
        made = opening[action]()
        return {"ok": True, "game": made.id, "go": url_for("editor.page", game=made.id, name="")}
    if action not in staying:
        raise NotFound("There is no such action.")
    return {"ok": True, "message": staying[action]()}


def _import(given: Given) -> GameFolder:
    upload = given.get("value")
    if not isinstance(upload, FileStorage):
        raise InvalidInputError(f"Choose a {transfer.SUFFIX} file or a game file.")
    return site().library.add(*transfer.unpacked(upload.stream, upload.filename or "The file"))


def _archive(game: GameFolder) -> str:
    if (hosted := site().hosting.hosted) and hosted.game is game:
        raise InvalidInputError("Its hub is running. Stop the hub first.")
    title = _entry(game)["title"]
    site().library.archive(game)
    return f"{title} is in the archive, at the foot of this page."


def _entry(game: GameFolder) -> dict[str, Any]:
    hosted = site().hosting.hosted
    entry: dict[str, Any] = {
        "id": game.id,
        "title": game.id,
        "rules": None,
        "players": 0,
        "playable": False,
        "phase": hosted.phase if hosted and hosted.game is game else None,
        "changed": datetime.fromtimestamp(game.file.stat().st_mtime)
        .astimezone()
        .isoformat(timespec="seconds"),
    }
    try:
        draft = game.read()
    except PfahlerError:
        return entry
    players, rules = len(draft.things("players")), None if draft.problems else draft.rules
    return entry | {"title": draft.title, "rules": rules, "players": players, "playable": draft.is_playable}


def _kind(rules: str, spec: GameSpec) -> dict[str, Any]:
    return {
        "rules": rules,
        "title": spec.title or rules,
        "about": spec.about,
        "sample": spec.sample is not None,
    }
