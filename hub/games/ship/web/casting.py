"""Changing the cast from the desk: adding a passenger, editing a sheet, and recasting."""

from typing import Any

from werkzeug.exceptions import NotFound

from hub.games.ship.character import AUDIENCES, LABELS, Passenger
from hub.games.ship.rules.game import Ship
from hub.games.ship.web.frame import blueprint, draw, ship_of
from hub.rules.verdict import Input, accept
from hub.storage.secret_store import SecretStore
from hub.web.acting import act, body
from hub.web.context import part
from hub.web.page import the_page
from hub.web.staleness import StalePressError
from props.errors import InvalidInputError, quoted
from props.gamefile.edits import diff, merge
from props.gamefile.fields import Document, free_id, id_from

EDITABLE = (
    "name",
    "cabin",
    "attack",
    "evade",
    "hp",
    "resources",
    "email",
    "faction",
    "backstory",
    "goals",
    "secrets",
)


def listed(game: Ship, player: str) -> Passenger:
    """Return the passenger's sheet in the game file. Raises NotFound if there is none."""
    if player not in game.setup.players:
        raise NotFound(f"There is no passenger {quoted(player)}.")
    return game.setup.players[player]


@blueprint.post("/passengers")
def join() -> dict[str, Any]:
    """Add a passenger, with an id that is made from the name."""
    page, sheet = the_page("gm"), body()
    game = ship_of(page)
    stem = id_from(str(sheet.get("name", ""))) or "passenger"
    taken = game.health.keys() | game.setup.items.keys()
    return act(page.viewer, sheet | {"do": "join", "player": free_id(stem, taken)})


@blueprint.post("/passengers/<player>")
def save_sheet(player: str) -> dict[str, Any]:
    """Edit a sheet. A form sends no empty field, so it lists all that it has in `keys` and `headings`."""
    page, form = the_page("gm"), body()
    game = ship_of(page)
    listed(game, player)
    before = game.setup.document()["players"][player]
    changes: Document = {key: _filled(form.get(key)) for key in _texts(form, "keys") if key in EDITABLE}
    others = {
        heading: _filled(form.get(f"field-{place}")) for place, heading in enumerate(_texts(form, "headings"))
    }
    if heading := _filled(form.get("new_heading")):
        others[_spelling(game, str(heading))] = _filled(form.get("new_text"))
    patch = diff(before, merge(before, changes | ({"fields": others} if others else {})))
    if not patch:
        return accept("noted", "The sheet says that already.").as_json()
    return _reworded(
        act(page.viewer, {"do": "edit", "patch": {"players": {player: patch}}}), "The sheet is saved."
    )


@blueprint.post("/passengers/<player>/recast")
def recast(player: str) -> dict[str, Any]:
    """Give a character to another person: the old sign-in ends, and the old email address goes."""
    page, form = the_page("gm"), body()
    game = ship_of(page)
    sheet, person = listed(game, player), " ".join(str(form.get("played_by") or "").split())
    if not person:
        raise InvalidInputError("Name the person who plays the character from now on.")
    if person == sheet.played_by:
        return accept("noted", f"{person} plays {sheet.name} already.").as_json()
    if form.get("was", sheet.played_by or "") != (sheet.played_by or ""):
        raise StalePressError(f"{sheet.name} has been recast since your page was drawn. Look again.")
    patch = {"players": {player: {"played_by": person, "email": _filled(form.get("email"))}}}
    answer = act(page.viewer, {"do": "edit", "patch": patch})
    if answer["ok"]:
        part(SecretStore).revoke("players", [player])
    return _reworded(
        answer,
        f"{person} now plays {sheet.name}. The old sign-in has ended: show the new one, or print the packet.",
    )


@blueprint.get("/visibility")
def visibility() -> str:
    setup = ship_of(the_page("gm")).setup
    headings = sorted({heading for player in setup.players.values() for heading in player.fields})
    return draw("visibility.html", visibility=setup.visibility, headings=headings, audiences=AUDIENCES)


@blueprint.post("/visibility")
def set_visibility() -> dict[str, Any]:
    """Set who reads each built-in field, and each of `headings`."""
    page, form = the_page("gm"), body()
    patch: Document = {key: form[key] for key in LABELS if key in form}
    if headings := _texts(form, "headings"):
        patch["fields"] = {heading: form.get(f"field-{place}") for place, heading in enumerate(headings)}
    answer = act(page.viewer, {"do": "edit", "patch": {"visibility": patch}})
    return _reworded(answer, "Saved. Phones follow at once; packets that are printed do not.")


def _texts(form: Input, name: str) -> list[str]:
    given = form.get(name, [])
    if not isinstance(given, list) or not all(isinstance(text, str) for text in given):
        raise InvalidInputError(f"{name}: give a list of texts.")
    return given


def _filled(value: Any) -> Any:
    return (value.strip() or None) if isinstance(value, str) else value


def _spelling(game: Ship, heading: str) -> str:
    """Return the heading as other sheets spell it, so that one setting says who reads it."""
    known = (it for player in game.setup.players.values() for it in player.fields)
    return next((it for it in known if it.casefold() == heading.casefold()), heading)


def _reworded(answer: dict[str, Any], message: str) -> dict[str, Any]:
    return answer | {"message": message} if answer["ok"] else answer
