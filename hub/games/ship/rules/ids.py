"""The ids that Ship's inputs name.

An id that was once given out stays readable for ever, so that naming an undone one is a refusal.
These errors reach players, so none of them suggests an id: that would list other people's secrets.
"""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from hub.games.ship.rules.aboard import Aboard
from props.errors import quoted

_MINTED = re.compile(r"([a-z]+)-([1-9][0-9]{0,11})")


def number(minted: str) -> int:
    """Return the number in an id: 7 for `item-7` or `letter-7-ada`."""
    return int(minted.split("-")[1])


def _was_minted(game: Aboard, given: str, *kinds: str) -> bool:
    found = _MINTED.fullmatch(given)
    return found is not None and found[1] in kinds and int(found[2]) <= game.minted.get(found[1], 0)


def _is_letter(game: Aboard, given: str) -> bool:
    # Each copy of a letter to several people has its reader's id at the end.
    kind, _, rest = given.partition("-")
    serial, is_copy, reader = rest.partition("-")
    return _was_minted(game, f"{kind}-{serial}", "letter") and (not is_copy or reader in game.health)


def _is_item(game: Aboard, given: str) -> bool:
    return given in game.setup.items or _was_minted(game, given, "item", "receipt")


def _is_player_or_item(game: Aboard, given: str) -> bool:
    return given in game.setup.players or _is_item(game, given)


def _is_envelope(game: Aboard, given: str) -> bool:
    if given in game.items:
        return game.items[given].bag
    if given in game.setup.items:
        return game.setup.items[given].bag
    return given in ("person", "room") or _was_minted(game, given, "item")


def _naming(noun: str, advice: str, exists: Callable[[Aboard, str], bool]) -> AfterValidator:
    def check(given: str, info: ValidationInfo) -> str:
        assert info.context is not None
        if not exists(info.context, given.lower()):
            raise ValueError(f"there is no {noun} {quoted(given)}. {advice}")
        return given.lower()

    return AfterValidator(check)


def _minted(kind: str) -> AfterValidator:
    advice = f"Use the id that the hub gave it: the first {kind} of a game gets the number 1."
    return _naming(kind, advice, lambda game, given: _was_minted(game, given, kind))


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this is blank. Write something.")
    return text.strip()


ItemId = Annotated[str, _naming("item", "Use an id from the state's items.", _is_item)]
Envelope = Annotated[str, _naming("bag", 'Use "person", "room" or the id of a bag.', _is_envelope)]
TagId = Annotated[str, _naming("player", "Use an id from the state's players.", _is_player_or_item)]
ReceiptId = Annotated[str, _minted("receipt")]
LetterId = Annotated[str, _naming("letter", "Use an id from the state's letters.", _is_letter)]
FightId = Annotated[str, _minted("fight")]
What = Annotated[str, Field(max_length=200), AfterValidator(_not_blank)]
Who = Annotated[What, AfterValidator(lambda name: " ".join(name.split()))]
Note = Annotated[str, Field(max_length=1000)]
