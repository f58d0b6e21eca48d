"""Getting ready: printing the props, enrolling their tags, and saving all that in the game file."""

import stat
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, request, send_file

from hub.referee.source import seen
from hub.rules import enrolment
from hub.rules.game import ONLY
from hub.rules.verdict import accept
from hub.storage.atomic_files import write_whole
from hub.web.page import Page, backstage, render, the_page
from hub.web.plugins import STAFF, Plugin, Tab
from props.errors import PfahlerError
from props.gamefile import Source, parse_game, read_game
from props.gamefile.edits import describe, diff, merge, rewrite
from props.gamefile.fields import Document

MOST_CHANGES_SHOWN = 200

blueprint = Blueprint("preparing", __name__)


@blueprint.get("/setup")
def setup() -> str:
    page = the_page(*STAFF)
    game = page.game
    with page.hub.referee.lock:
        latest = page.hub.referee.journal.latest(1)
    return render(
        "setup.html",
        tags={thing: len(tagged.tags) for thing, (_, tagged) in game.setup.tagged.items()},
        untagged=enrolment.untagged(game),
        awaited=enrolment.awaited(game),
        mode=game.enrolling.get(ONLY),
        last=next((entry for entry in latest if entry.input["do"] == "enrol"), None),
        url=page.hub.url,
        # In mid-game, a host's stream says nothing of tags.
        poll=None if page.backstage else 1,
    )


@blueprint.get("/props.pdf")
def paper_props() -> Response:
    page = backstage()
    # A hub that never prints does without reportlab's memory.
    from hub.printing import print_game

    hub, asked = page.hub, request.args
    url, paper = asked.get("url") or hub.url, asked.get("paper", "letter")
    printout = print_game(page.game.on_paper(), hub.secret_store.secrets, url, paper, asked.getlist("only"))
    for notice in hub.notices.standing():
        if notice["code"] == "printing":
            hub.notices.dismiss(notice["id"])
    for number, warning in enumerate(printout.warnings):
        hub.notices.post("printing", f"In the PDF: {warning}", str(number))
    return send_file(BytesIO(printout.pdf), as_attachment=True, download_name="props.pdf")


def source_of(page: Page, patch: Document | None = None) -> Source:
    """This round's game file with its comments, and with every edit since, and then the patch."""
    with page.hub.referee.lock:
        text = page.hub.referee.journal.fact("game")
    changes = diff(page.game.file.document(), merge(page.game.setup.document(), patch or {}))
    return parse_game(rewrite(text, changes), str(page.hub.settings.game))


@blueprint.get("/game.toml")
def download() -> Response:
    text = source_of(backstage()).text
    return send_file(
        BytesIO(text.encode()), "application/toml", as_attachment=True, download_name="game.toml"
    )


@blueprint.get("/setup/save")
def preview_save() -> str:
    page = backstage()
    on_disk, patch = _unsaved(page)
    changes = describe(on_disk.game.document(), patch)
    return render(
        "parts/save.html",
        file=page.hub.settings.game.name,
        changes=changes[:MOST_CHANGES_SHOWN],
        unshown=len(changes[MOST_CHANGES_SHOWN:]),
    )


@blueprint.post("/setup/save")
def save() -> dict[str, Any]:
    page = backstage()
    hub, (on_disk, patch) = page.hub, _unsaved(page)
    path = hub.settings.game.resolve()
    text = parse_game(rewrite(on_disk.text, patch), on_disk.name).text
    try:
        write_whole(path, text.encode(), stat.S_IMODE(path.stat().st_mode))
    except OSError as error:
        raise PfahlerError(
            f"{path} cannot be written ({error.strerror}). Download the file instead."
        ) from None
    known = seen(source_of(page))
    with hub.referee.lock:
        # So the next start does not take the hub's own writing for a change of the organiser's.
        hub.referee.journal.write(facts={"source": known})
    return accept("noted", f"{path.name} is saved, with its comments.").as_json()


def _unsaved(page: Page) -> tuple[Source, Document]:
    """The file, and what the hub has changed since it read it. What was typed into it meanwhile stays."""
    on_disk = read_game(page.hub.settings.game)
    with page.hub.referee.lock:
        then = page.hub.referee.journal.fact("source") or {}
    now = on_disk.game.document()
    return on_disk, diff(now, merge(now, diff(then.get("document", now), page.game.setup.document())))


PLUGIN = Plugin(blueprint=blueprint, tabs=[Tab("Set-up", "preparing.setup", STAFF, order=10)])
