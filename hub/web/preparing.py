"""Getting ready: printing the props, enrolling their tags, and saving all that in the game file."""

import re
import stat
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, request, send_file

from hub.addresses import Addresses
from hub.last_print import LastPrint, last_print, remember_print
from hub.notices import Notices
from hub.referee.live import Referee
from hub.rules.verdict import accept
from hub.settings import Settings
from hub.storage.atomic_files import write_whole
from hub.storage.secret_store import SecretStore
from hub.storage.seen_file import changed_since, seen
from hub.web.acting import act, body
from hub.web.context import part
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
    return render(
        "setup.html",
        things=list(game.setup.tagged),
        url=part(Addresses).url,
        printed=_usual_print(),
        wifi=game.setup.wifi,
        # In mid-game, a host's stream says nothing of tags.
        poll=None if page.backstage else 1,
    )


@blueprint.post("/setup/<any(safety, wifi):table>")
def fill_in(table: str) -> dict[str, Any]:
    """Set every line of `[safety]` or `[wifi]`. One that is empty, or left out, is cleared."""
    page, given = backstage(), body()
    lines = {key: None if isinstance(it, str) and not it.strip() else it for key, it in given.items()}
    cleared = dict.fromkeys(type(getattr(page.game.setup, table)).model_fields)
    answer = act(page.viewer, {"do": "edit", "patch": {table: cleared | lines}})
    told = (
        f"The {'Wi-Fi is' if table == 'wifi' else 'safety lines are'} saved, for cards printed from now on."
    )
    return answer | ({"message": told} if answer["ok"] else {})


@blueprint.get("/props.pdf")
def paper_props() -> Response:
    page = backstage()
    # A hub that never prints does without reportlab's memory.
    from hub.printing import print_game

    asked, notices, data = request.args, part(Notices), part(Settings).data
    usual = _usual_print()
    url, paper = asked.get("url") or usual.url, asked.get("paper", usual.paper)
    printout = print_game(page.game.on_paper(), part(SecretStore).secrets, url, paper, asked.getlist("only"))
    remember_print(data, printout.url, paper)
    for notice in notices.standing():
        if notice["code"] == "printing":
            notices.dismiss(notice["id"])
    for number, warning in enumerate(printout.warnings):
        notices.post("printing", f"In the PDF: {warning}", str(number))
    return send_file(BytesIO(printout.pdf), as_attachment=True, download_name="props.pdf")


def _usual_print() -> LastPrint:
    """Return the last PDF's settings, so that new cards match, unless no phone reaches that address."""
    here = part(Addresses).url
    last = last_print(part(Settings).data) or LastPrint(here, "letter")
    return last._replace(url=here) if re.search(r"//(localhost|127\.[0-9.]+)(:|$)", last.url) else last


def source_of(page: Page, patch: Document | None = None) -> Source:
    """Return this round's game file with its comments, and with every edit since, and then the patch."""
    text = part(Referee).query_journal(lambda journal: journal.fact("game"))
    changes = diff(page.game.file.document(), merge(page.game.setup.document(), patch or {}))
    return parse_game(rewrite(text, changes), str(part(Settings).game))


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
        file=part(Settings).game.name,
        changes=changes[:MOST_CHANGES_SHOWN],
        unshown=len(changes[MOST_CHANGES_SHOWN:]),
    )


@blueprint.post("/setup/save")
def save() -> dict[str, Any]:
    page = backstage()
    on_disk, patch = _unsaved(page)
    path = part(Settings).game.resolve()
    text = parse_game(rewrite(on_disk.text, patch), on_disk.name).text
    try:
        write_whole(path, text.encode(), stat.S_IMODE(path.stat().st_mode))
    except OSError as error:
        raise PfahlerError(
            f"{path} cannot be written ({error.strerror}). Download the file instead."
        ) from None
    # So the next start does not take the hub's own writing for a change of the organiser's.
    part(Referee).save_facts(source=seen(source_of(page)))
    return accept("noted", f"{path.name} is saved, with its comments.").as_json()


def _unsaved(page: Page) -> tuple[Source, Document]:
    """Return the file, and what the hub has changed since it read it.

    What was typed into it meanwhile stays.
    """
    on_disk = read_game(part(Settings).game)
    then = part(Referee).query_journal(lambda journal: journal.fact("source")) or {}
    kept, changes = changed_since(then, on_disk.game, page.game.setup)
    return on_disk, diff(on_disk.game.document(), merge(kept, changes))


PLUGIN = Plugin(blueprint=blueprint, tabs=[Tab("Set-up", "preparing.setup", STAFF, order=10)])
