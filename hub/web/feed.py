"""The journal in plain sentences, and what an undo would change."""

from typing import NamedTuple

from flask import Blueprint, request
from werkzeug.exceptions import NotFound

from hub.referee.live import Referee
from hub.rules.game import Game
from hub.rules.telling import tell
from hub.rules.verdict import Verdict, sentence
from hub.storage.entry import Entry
from hub.web.context import part
from hub.web.page import Page, backstage, render
from hub.web.plugins import STAFF, Panel, Plugin, Tab
from props.gamefile import GameFile

ON_THE_DASHBOARD = 25
ON_A_PAGE = 100
MOST_PREVIEWED = 30

blueprint = Blueprint("feed", __name__)


class Line(NamedTuple):
    line: int
    t: float
    told: str
    verdict: Verdict
    sender: str
    can_undo: bool
    late_s: float | None
    """For a deed that a phone did out of reach: how much later it arrived."""


def lines(page: Page, most: int, before: int | None = None) -> list[Line]:
    """Return up to `most` lines for the feed, newest first, from before the line `before` if given."""
    entries = part(Referee).query_journal(lambda journal: journal.latest(most, before))
    return [_line(page.game, entry) for entry in entries]


def _line(game: Game[GameFile], entry: Entry) -> Line:
    told, sender = tell(game, entry.input), _sender(game, entry.sender)
    if game.is_discreet(entry.input):
        told = sentence(entry.input["do"].replace("_", " "))
        sender = "a player" if entry.sender.startswith("player:") else sender
    can_undo = not entry.void and entry.input["do"] not in ("undo", "tick")
    late_s = None if entry.heard is None else entry.heard - entry.t
    return Line(entry.line, entry.t, told, entry.verdict, sender, can_undo, late_s)


def _sender(game: Game[GameFile], sender: str) -> str:
    kind, _, name = sender.partition(":")
    if kind == "player":
        return f"{game.setup.name_of(name)}’s phone"
    role = "game master" if kind == "gm" else kind
    return name if kind == "node" else f"{name} ({role})" if name else role


@blueprint.get("/journal")
def journal() -> str:
    before = request.args.get("before", type=int)
    shown = lines(backstage(), ON_A_PAGE, before and min(max(before, 1), 2**62))
    return render("journal.html", lines=shown, is_newest=before is None)


@blueprint.get("/journal/<int(max=999999999999):line>")
def preview(line: int) -> str:
    page = backstage()
    referee = part(Referee)
    entry = referee.query_journal(lambda journal: journal.entry(line))
    if entry is None:
        raise NotFound(f"The journal has no line {line}.")
    verdict, overturned, after = referee.preview(line)
    changed = [(_line(page.game, was), now.verdict) for was, now in overturned if was.line != line]
    return render(
        "parts/undo.html",
        line=_line(page.game, entry),
        refusal=None if verdict.ok else verdict.message,
        changed=changed[:MOST_PREVIEWED],
        unshown=len(changed[MOST_PREVIEWED:]),
        standing=after.standing() if after.standing() != page.game.standing() else None,
    )


PLUGIN = Plugin(
    blueprint=blueprint,
    tabs=[Tab("Journal", "feed.journal", STAFF, order=30, when=lambda page: page.backstage)],
    panels=[
        Panel(
            "feed",
            "parts/feed.html",
            lambda page: {"lines": lines(page, ON_THE_DASHBOARD)} if page.backstage else None,
            STAFF,
        )
    ],
)
