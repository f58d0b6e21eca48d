"""The chase's list of actions, and the kinds of field that they take."""

from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from hub.games.psychostalker.model import PropKind
from hub.rules import common
from hub.rules.actions import Actions, PlayerId, names
from props.errors import quoted, suggestion

actions = Actions(common.actions)

PlaceId = Annotated[str, names("place", lambda game: game.setup.places)]
DoorId = Annotated[str, names("door", lambda game: game.setup.doors)]
PropId = Annotated[str, names("prop", lambda game: game.setup.props)]


def _of_kind(kind: PropKind) -> AfterValidator:
    def check(prop: str, info: ValidationInfo) -> str:
        game: Any = info.context
        if game.venue.kinds[prop] != kind:
            raise ValueError(f"{quoted(prop)} is no {kind}. {suggestion(prop, game.venue.of_kind[kind])}")
        return prop

    return AfterValidator(check)


KeyId = Annotated[PropId, _of_kind("key")]
ClueId = Annotated[PropId, _of_kind("clue")]
WeaponId = Annotated[PropId, _of_kind("weapon")]


def _is_a_stalker(player: str, info: ValidationInfo) -> str:
    game: Any = info.context
    if player not in game.venue.stalkers:
        raise ValueError(f"{quoted(player)} is no stalker. {suggestion(player, game.venue.stalkers)}")
    return player


StalkerId = Annotated[PlayerId, AfterValidator(_is_a_stalker)]
