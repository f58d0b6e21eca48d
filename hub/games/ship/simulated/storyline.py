"""The plot that the demo's simulated staff feed into the sample voyage."""

from collections.abc import Callable, Iterator
from typing import Any

from hub.games.ship.rules.game import Ship
from hub.rules.verdict import Input


def beats(game: Callable[[], Ship]) -> Iterator[Input]:
    """Yield the staff's inputs in turn, but for those about passengers who have been removed."""
    for beat in _script(game):
        setup = game().setup
        named = [
            *beat.get("to", ()),
            *beat.get("patch", {}).get("players", ()),
            *([beat["player"]] if "player" in beat and beat["do"] != "join" else ()),
        ]
        if all(player in setup.players for player in named) and beat.get("faction") in (
            None,
            *setup.factions,
        ):
            yield beat


def _script(game: Callable[[], Ship]) -> Iterator[Input]:
    def in_minutes(minutes: int) -> str:
        return game().local_time(game().t + 60 * minutes).isoformat(timespec="seconds")

    yield _letter("Captain Rourke", "Welcome aboard. We are due in New York on Sunday.", everybody=True)
    yield {
        "do": "confide",
        "player": "ada",
        "text": "That is Mr Fenn at the next table. He has seen the sapphire.",
    }
    yield _letter(
        "The Line", "There will be no rise in wages this year. Have you any complaint?", faction="Crew"
    )
    yield _letter(
        "Captain Rourke", "Fog. All passengers will keep off the boat deck.", everybody=True, at=in_minutes(3)
    )
    yield {"do": "credit", "player": "ada", "amount": 15, "note": "Your winnings at whist"}
    yield {"do": "damage", "player": "lucius", "hp": 3, "note": "The claret tastes of bitter almonds"}
    yield {
        "do": "plant",
        "what": "An empty blue phial",
        "at": "The saloon, behind the claret",
        "attributes": "It smells of almonds. The label is in a beautiful hand.",
    }
    yield _letter("An informer", "Your forger handles money all day.", to=["hugo", "greta"], anonymous=True)
    yield {"do": "edit", "patch": {"players": {"hugo": {"played_by": "The understudy"}}}}
    yield {"do": "edit", "patch": {"routine": {"magnifying glass": 2}}}
    yield {"do": "join", "player": "tom", "name": "Tom the stowaway", "hp": 6}
    yield {"do": "grant", "player": "tom", "what": "A ship's biscuit", "uses": 1}
    yield {"do": "heal", "player": "lucius", "hp": 3}
    yield {"do": "debit", "player": "lucius", "amount": 2, "note": "The surgeon's fee"}
    yield {"do": "remove", "player": "tom"}
    yield _letter(
        "Captain Rourke", "A stowaway has been handed to a homeward ship. Who fed him?", faction="Crew"
    )
    yield _letter("The pilot", "Land is in sight. Settle your affairs.", everybody=True, at=in_minutes(120))


def _letter(sender: str, text: str, **how: Any) -> Input:
    return {"do": "write", "as": sender, "text": text, **how}
