"""The Players page: sign-in links, renaming and removing a player, and importing a roster."""

from collections import Counter
from typing import Any

from flask import Blueprint, request
from werkzeug.exceptions import NotFound

from hub.addresses import Addresses
from hub.referee.live import Referee
from hub.roster import Preview
from hub.roster.casting import sheets_of
from hub.roster.headings import UNUSED
from hub.roster.matching import same
from hub.roster.preview import without_player
from hub.rules.verdict import accept
from hub.rules.viewer import HOST, SCREEN, ForbiddenError, Viewer
from hub.storage.secret_store import SecretStore
from hub.web.acting import act, body
from hub.web.context import part
from hub.web.page import Page, backstage, render, the_page
from hub.web.plugins import STAFF, Plugin, Tab
from hub.web.roster.upload import previewed, takes_a_sheet
from props.errors import InvalidInputError, quoted
from props.gamefile import GameFile

WELCOME_S = 600
MOST_LATECOMERS = 20

blueprint = Blueprint("people", __name__)


@blueprint.get("/players")
def players() -> str:
    page = the_page(*STAFF)
    return render(
        "players.html",
        players=list(page.game.setup.players),
        abouts=_abouts(page),
        latecomers=_latecomers(page),
        has_host=page.game.has_host,
        url=part(Addresses).url,
    )


def _abouts(page: Page) -> dict[str, str]:
    """What stands under each name: why the player takes no part, and the id if another has that name."""
    players = page.game.setup.players
    counts = Counter(same(player.name) for player in players.values())
    return {
        player_id: " · ".join(
            filter(
                None,
                [
                    page.game.absence(player_id) if page.backstage else None,
                    player_id * (counts[same(player.name)] > 1),
                ],
            )
        )
        for player_id, player in players.items()
    }


@blueprint.get("/links/<who>")
def link(who: str) -> str:
    page = the_page(*STAFF)
    if who.removeprefix("player:") not in _latecomers(page):
        _check_may_have(who)
    viewer = _guest(page, who)
    return render(
        "parts/link.html",
        who=who,
        name=_name(page, viewer),
        url=part(Addresses).link(viewer),
        can_revoke=viewer != page.viewer and (page.backstage or not viewer.player),
    )


@blueprint.post("/links/<who>/revoke")
def revoke(who: str) -> dict[str, Any]:
    page = the_page(*STAFF)
    _check_may_have(who)
    viewer = _guest(page, who)
    if viewer == page.viewer:
        raise ForbiddenError("That would sign you out for good. Revoke it from the game master's pages.")
    part(SecretStore).revoke("players" if viewer.player else "staff", [viewer.player or viewer.role])
    return accept("revoked", f"The old link for {_name(page, viewer)} is dead. Show the new one.").as_json()


def _check_may_have(who: str) -> None:
    """Refuse a host who may not see everything, since a player's link shows where they are."""
    if who not in ("host", "screen"):
        backstage()


def _latecomers(page: Page) -> set[str]:
    """Return those whom a host has just added. They stand beside him, and have no card to sign in with."""
    if page.backstage:
        return set()
    joinings = part(Referee).query_journal(lambda journal: journal.latest(MOST_LATECOMERS, code="joined"))
    return {
        entry.input["player"].lower()
        for entry in joinings
        if entry.sender.partition(":")[0] == "host" and page.game.t - entry.t < WELCOME_S
    }


def _guest(page: Page, who: str) -> Viewer:
    guests = [SCREEN, *([HOST] if page.game.has_host else [])]
    guests += [Viewer("player", player) for player in page.game.setup.players]
    if (viewer := next((guest for guest in guests if str(guest) == who), None)) is None:
        raise NotFound(f"There is no link for {quoted(who)}.")
    return viewer


def _name(page: Page, viewer: Viewer) -> str:
    return str(page.game.setup.name_of(viewer.player, "players")) if viewer.player else f"the {viewer.role}"


@blueprint.get("/players/<player>/change")
def change(player: str) -> str:
    setup = backstage().game.setup
    patch = without_player(setup, _known(setup, player))
    along = [
        setup.name_of(thing, section)
        for section, things in patch.items()
        if section in setup.SECTIONS and section != "players"
        for thing, new in things.items()
        if new is None
    ]
    return render("roster/player.html", player=player, along=along)


@blueprint.post("/players/<player>/rename")
def rename(player: str) -> dict[str, Any]:
    page, name = backstage(), body().get("name")
    setup = page.game.setup
    player = _known(setup, player)
    if not isinstance(name, str) or not name.strip():
        raise InvalidInputError("Type a name.")
    for other_id, other in setup.players.items():
        if other_id != player and same(other.name) == same(name):
            raise InvalidInputError(f"Another player is called {other.name}. Add an initial or a nickname.")
    answer = act(page.viewer, {"do": "edit", "patch": {"players": {player: {"name": name}}}})
    if answer["ok"]:
        answer["message"] = f"The name is now {' '.join(name.split())}. Print that player’s cards again."
    return answer


@blueprint.post("/players/<player>/remove")
def remove(player: str) -> dict[str, Any]:
    page = backstage()
    setup = page.game.setup
    answer = act(page.viewer, {"do": "edit", "patch": without_player(setup, _known(setup, player))})
    if answer["ok"]:
        answer["message"] = f"{setup.name_of(player, 'players')} is removed. That can be undone in the feed."
    return answer


def _known(setup: GameFile, player: str) -> str:
    if player not in setup.players:
        raise NotFound(f"There is no player {quoted(player)}. They may have been removed already.")
    return player


@blueprint.post("/players/roster/preview")
@takes_a_sheet
def preview_roster() -> dict[str, Any]:
    return _previewed(backstage()).as_json()


@blueprint.post("/players/roster")
@takes_a_sheet
def roster() -> dict[str, Any]:
    page = backstage()
    report = _previewed(page)
    if not (patch := report.confirmed(seen := request.form.get("seen"))):
        return accept("noted", "The game already has all that is in this roster.").as_json()
    answer = act(page.viewer, {"do": "edit", "patch": patch})
    if answer["ok"]:
        told = [f"{report.summary}."]
        if any(change.verb == "added" for change in report.changes):
            told.append("Print the new cards on the Set-up page.")
        if not seen:
            # No preview was shown, so this answer is the only word of what was replaced or left out.
            replaced = [f"{it.name}: {'; '.join(it.details)}." for it in report.changes if it.overwrites]
            unused = [it.heading for it in report.columns if it.use == UNUSED and it.examples]
            told += [*replaced, *(f"The column {quoted(it)} is not used." for it in unused), *report.notes]
        answer["message"] = "\n".join(told)
    return answer


def _previewed(page: Page) -> Preview:
    report = previewed(page.game.setup)
    for kind in sheets_of(page.game.setup):
        if kind.section == report.section and kind.remarks and report.patch:
            report.notes += kind.remarks(page.game, report.patch)
    return report


PLUGIN = Plugin(blueprint=blueprint, tabs=[Tab("Players", "people.players", STAFF, order=20)])
