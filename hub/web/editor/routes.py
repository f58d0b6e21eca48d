"""The editor's routes. Whoever registers them sees to it that only the game master gets in."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any

from flask import (
    Blueprint,
    Response,
    current_app,
    redirect,
    render_template,
    request,
    send_file,
    send_from_directory,
    url_for,
)
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import NotFound

from hub.web.editor import cues, editing, forms, pages, pictures, printing, rehearsing
from hub.web.editor.draft import Draft
from hub.web.editor.files import named_files
from hub.web.editor.folder import GameFolder
from hub.web.editor.jobs import Jobs
from hub.web.editor.parts import Action, Change, Given, Keys, View
from hub.web.roster.upload import previewed
from props.errors import InvalidInputError

blueprint = Blueprint(
    "editor",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/library/static/editor",
)


@dataclass(frozen=True)
class EditorSite:
    """What the editor is handed, as `app.extensions["pfahler.editor"]`."""

    folder: Callable[[str], GameFolder]
    """Finds a game by its id, or raises NotFound."""
    steps: Callable[[Draft], Sequence[View]]
    """The steps that follow the game's own."""
    actions: Mapping[str, Action]
    jobs: Jobs


@blueprint.app_template_global()
def act(action: str, /, **given: Any) -> Markup:
    """Return the attributes that make a button, a form or a field send this action."""
    return Markup('data-act="{}" data-given="{}"').format(action, json.dumps(given))


@blueprint.app_template_global()
def glyph(name: str) -> Markup:
    """Return one of the editor's own icons."""
    picture = url_for("editor.static", filename="icons.svg")
    return Markup('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>').format(picture, name)


@blueprint.get("/games/<game>/", defaults={"name": ""})
@blueprint.get("/games/<game>/<name>")
def page(game: str, name: str) -> ResponseReturnValue:
    """Show one page of the editor. A file that cannot be read opens at its text."""
    folder = _site().folder(game)
    # Asked first, so that a page that shows it finished also shows what came of it.
    job = _site().jobs.of(folder)
    job_is_running = job is not None and job.is_running
    draft = folder.read()
    if draft.problems and name != pages.FILE.name:
        return redirect(url_for(".page", game=game, name=pages.FILE.name))
    path = pages.path_of(draft, () if draft.problems else _site().steps(draft))
    views = [each.view for each in path]
    view = next((view for view in (pages.OVERVIEW, pages.FILE, *views) if view.name == name), None)
    if view is None:
        raise NotFound("This game has no such page.")
    own = draft.editor.blueprint
    return render_template(
        "editor/page.html",
        draft=draft,
        path=path,
        view=view,
        next_page=pages.next_after(path, view),
        history=folder.history(),
        job=job,
        job_is_running=job_is_running,
        scripts_and_styles=[url_for(f"{own.name}.static", filename=file) for file in view.assets if own],
        page_url=lambda name: url_for("editor.page", game=game, name=name),
        thing_url=lambda *keys: _address(draft, views, keys),
        thing_form=partial(forms.thing_form, draft),
        file_url=lambda path: url_for("editor.file", game=game, name=path),
        **view.context(draft),
    )


@blueprint.get("/games/<game>/state/version")
def version(game: str) -> dict[str, str]:
    """Give the file's version, so that an open page notices changes made elsewhere."""
    return {"version": _site().folder(game).read().version}


@blueprint.get("/games/<game>/files/<path:name>")
def file(game: str, name: str) -> Response:
    """Send a picture or a sound that the game file names."""
    draft = _site().folder(game).read()
    if name not in named_files(draft.document, draft.folder):
        raise NotFound("The game has no such file.")
    response = send_from_directory(draft.folder, name)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@blueprint.get("/games/<game>/made/<name>")
def download(game: str, name: str) -> Response:
    """Send the file that the latest action made."""
    made = _site().folder(game).download
    if made is None or made[0] != name:
        raise NotFound("That file is no longer kept. Make it again.")
    return send_file(BytesIO(made[1]), as_attachment=True, download_name=name)


@blueprint.post("/games/<game>/do/<action>")
def do(game: str, action: str) -> dict[str, Any]:
    """Carry out an action on the `version` of the file that the page shows, and save the change."""
    folder, given = _site().folder(game), read_given()
    seen = given.get("version")
    if action in ("undo", "redo"):
        said = folder.undo(seen) if action == "undo" else folder.redo(seen)
        return _answer(folder.read(), f"{action.capitalize()}ne: {said[:1].lower()}{said[1:]}")
    if action == "replace":
        return _answer(folder.replace(seen, str(given.get("text", ""))), "Saved the file")
    if action == "stop-work":
        _site().jobs.close()
        return {"ok": True, "message": "Stopped"}
    base = folder.at(seen)
    if base.problems:
        raise InvalidInputError(*base.problems)
    change = _action(base, action)(base, given)
    saved = folder.apply(base, change)
    folder.download = change.download or folder.download
    if change.work:
        _site().jobs.start(folder, saved, action, change.said, change.work)
    views = [each.view for each in pages.path_of(saved, _site().steps(saved))] if change.show else []
    return _answer(saved, change.said) | {
        "show": _address(saved, views, change.show) if change.show else None,
        "go": change.go,
        "download": change.download and url_for(".download", game=game, name=change.download[0]),
    }


@blueprint.post("/games/<game>/roster/preview")
def roster_preview(game: str) -> dict[str, Any]:
    """Say what importing a spreadsheet would change."""
    draft = _site().folder(game).read()
    return previewed(draft.valid_game()).as_json()


@blueprint.post("/games/<game>/roster/apply")
def roster_apply(game: str) -> dict[str, Any]:
    """Import a spreadsheet, if it still gives the preview that was `seen`."""
    folder = _site().folder(game)
    draft = folder.read()
    preview = previewed(draft.valid_game())
    change = Change(preview.confirmed(request.form.get("seen")), "Imported a spreadsheet")
    return _answer(folder.apply(draft, change), preview.summary)


def _site() -> EditorSite:
    found: EditorSite = current_app.extensions["pfahler.editor"]
    return found


def read_given() -> Given:
    """Return the body's JSON. With a file, the JSON comes in the form's field `given`."""
    try:
        given = json.loads(request.form["given"] if "given" in request.form else request.get_data())
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InvalidInputError("Send a JSON object, with the `version` of the page that it comes from.")
    return given | request.files.to_dict()


def _action(draft: Draft, name: str) -> Action:
    actions: dict[str, Action] = {
        **draft.editor.actions,
        **_site().actions,
        "set": editing.set_value,
        "add": editing.add,
        "remove": editing.remove,
        "fix": _fix,
        "cue-file": cues.add_file,
        "picture": pictures.set_picture,
        "print": printing.make_pdf,
        "rehearse": rehearsing.rehearse,
    }
    if name not in actions:
        raise NotFound("This game has no such action.")
    return actions[name]


def _fix(draft: Draft, given: Given) -> Change:
    fix = next((each.fix for each in draft.findings if each.fix and each.key == given.get("finding")), None)
    if fix is None:
        raise InvalidInputError("That has been mended already.")
    return _action(draft, fix.action)(draft, {}) if fix.action else Change(fix.patch or {}, fix.label)


def _answer(draft: Draft, message: str) -> dict[str, Any]:
    return {"ok": True, "message": message, "version": draft.version}


def _address(draft: Draft, views: Sequence[View], keys: Keys) -> str:
    """Return the page on which these keys are edited."""
    home = pages.home_of(views, keys) or pages.OVERVIEW
    thing = f"{keys[0]}/{keys[1]}" if len(keys) > 1 and keys[0] in home.covers else None
    return url_for("editor.page", game=draft.folder.name, name=home.name, thing=thing)
