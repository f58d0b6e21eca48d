"""What a roster means for a voyage."""

from hub.games.ship.model import Voyage
from hub.roster.casting import Casting
from hub.roster.cells import whole_number
from hub.roster.kinds import Column, SheetKind
from props.gamefile.fields import Document


def _without(game: Voyage, player_id: str) -> Document:
    return {"items": {item_id: None for item_id, item in game.items.items() if item.owner == player_id}}


PASSENGERS = SheetKind(
    columns=(
        Column("cabin", ("room",)),
        Column("attack", ("atk",), whole_number),
        Column("evade", ("evasion",), whole_number),
        Column("hp", ("hit points", "health"), whole_number, "Hit points"),
        Column("resources", ("resource",), whole_number),
    ),
    without=_without,
)
CASTING = Casting(sheets=[PASSENGERS], too_few="two passengers")
