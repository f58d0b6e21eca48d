"""Ship, a weekend convention game. docs/ship.md is its rule book."""

from hub.games import Codes, GameSpec
from hub.games.ship.model import Voyage
from hub.games.ship.rules.game import Ship

SPEC = GameSpec(
    model=Voyage,
    game=Ship,
    title="Ship",
    about="A weekend at a convention, as passengers on an ocean liner, with items, mail and fights.",
    codes=Codes.read(__name__),
    sample=f"{__name__}:sample.toml",
    web=f"{__name__}.web:PLUGIN",
    cards=f"{__name__}.paper:packets",
    roster=f"{__name__}.roster:CASTING",
    starter=f"{__name__}.starter:STARTER",
    demo=f"{__name__}.demo:SHOW",
    editor=f"{__name__}.editor:EDITOR",
)
