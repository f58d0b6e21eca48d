"""The routes by which the demo's visitor taps nodes and takes over."""

import sys
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from werkzeug.exceptions import NotFound

from hub.rules.verdict import accept, sentence
from hub.web.acting import body
from hub.web.context import part_or_none, signed_in
from hub.web.page import Page
from hub.web.retries import mark_as_repeat, retry_key
from props.errors import InvalidInputError

if TYPE_CHECKING:
    from hub.demo.director import Director


def panel(page: Page) -> dict[str, Any] | None:
    if (director := _running()) is None:
        return None
    setup = page.game.setup
    tags: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for thing_id, (section, thing) in setup.tagged.items():
        if thing.tags:
            group = (
                "badges" if section == "players" else f"{thing.kind}s" if hasattr(thing, "kind") else section
            )
            tags[group][thing_id] = sentence(setup.name_of(thing_id, section))
    has_doors = any(node.role == "door" for node in setup.nodes.values())
    return {"director": director, "tags": tags, "has_doors": has_doors}


def lights() -> dict[str, Any]:
    return {node: led.glow._asdict() for node, led in _director().leds.items()}


def tap() -> dict[str, Any]:
    director, given = _director(), body()
    node, thing = given.get("node"), given.get("tag")
    if not isinstance(node, str) or not isinstance(thing, str | None):
        raise InvalidInputError(
            'Give the id of a "node" and of a "tag". With no tag, the node\'s button is pressed.'
        )
    side = "far" if given.get("far") is True else "near"
    if director.visitor.has_answered(key := retry_key()):
        mark_as_repeat()
    return director.visitor.touch(node, thing, side, key).as_json()


def take_over() -> dict[str, Any]:
    director, on = _director(), body().get("on")
    if not isinstance(on, bool):
        raise InvalidInputError("on: give true to take over, or false to hand back.")
    director.taken_over = on
    return accept("noted", "The players stand still for you." if on else "The players go on.").as_json()


def again() -> dict[str, Any]:
    director, after = _director(), body().get("round")
    if not isinstance(after, str):
        raise InvalidInputError(
            'round: give the state\'s "round", so that a second press starts no second one.'
        )
    director.another_round(after)
    return accept("noted", "Another round begins.").as_json()


def _running() -> "Director | None":
    # Only a demo has loaded the director, and with it the simulated nodes.
    module = sys.modules.get("hub.demo.director")
    return part_or_none(module.Director) if module else None


def _director() -> "Director":
    signed_in("gm")
    if (director := _running()) is None:
        raise NotFound("This hub is no demo. Start one with: pfahler demo")
    return director
