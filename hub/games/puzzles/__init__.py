"""Puzzles: one team against the clock, in a room that its game file describes. See docs/puzzles.md."""

from hub.games import Codes, GameSpec
from hub.games.puzzles.model import Room
from hub.games.puzzles.rules.game import Puzzles

SPEC = GameSpec(
    model=Room,
    game=Puzzles,
    title="Puzzles",
    about="An escape room or a hunt of your own making: one team, your puzzles, and a clock.",
    codes=Codes.read(__name__),
    sample=f"{__name__}:sample.toml",
    web=f"{__name__}.web:PLUGIN",
    demo=f"{__name__}.demo:SHOW",
    cards=f"{__name__}.paper:RoomCards",
    editor=f"{__name__}.editor:EDITOR",
    starter=f"{__name__}.starter:STARTER",
    rehearsal=f"{__name__}.rehearsal:REHEARSAL",
)
