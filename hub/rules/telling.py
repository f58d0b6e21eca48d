"""An input in plain words, to stand beside its verdict in the feed and in a replay."""

from typing import Any

from hub.rules.game import Game
from hub.rules.verdict import Input, sentence
from props.uid import parse

# The fields that name something, and the word that leads to each.
_LEADS = {
    "player": "",
    "thing": "",
    "prop": "",
    "item": "",
    "door": "at ",
    "node": "at ",
    "at": "at ",
    "on": "on ",
    "to": "to ",
}


def tell(game: Game[Any], given: Input) -> str:
    """Word an input, such as "The bronze key tapped at door-101", or "Take: Ana, the bronze key"."""
    setup = game.setup
    if given["do"] == "tap":
        tag = given.get("tag") or setup.tag_owners.get(parse(given["uid"]))
        what = _name(game, tag) if tag else f"the tag {given['uid']}"
        return sentence(f"{what} tapped at {given['node']}")
    named = [
        lead + _name(game, given[key]) for key, lead in _LEADS.items() if isinstance(given.get(key), str)
    ]
    action = sentence(given["do"].replace("_", " "))
    return f"{action}: {', '.join(named)}" if named else action


def clock(t: float) -> str:
    """Format seconds, such as 4:07, or 1:04:07."""
    minutes, seconds = divmod(int(abs(t)), 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if t <= -1 else ""
    return f"{sign}{hours}:{minutes:02}:{seconds:02}" if hours else f"{sign}{minutes}:{seconds:02}"


def _name(game: Game[Any], thing: str) -> str:
    return str(game.setup.name_of(thing.lower()))
