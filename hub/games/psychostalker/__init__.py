"""PsychoStalker, a horror chase. docs/psychostalker.md is its rule book."""

from hub.games import Codes, GameSpec
from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules import PsychoStalker

SPEC = GameSpec(
    model=Chase,
    game=PsychoStalker,
    title="PsychoStalker",
    about="A horror chase through a dark building: find the keys and get out before the stalker gets you.",
    codes=Codes.read(__name__),
    sample=f"{__name__}:sample.toml",
    web=f"{__name__}.web:PLUGIN",
    cards=f"{__name__}.paper:ChaseCards",
    roster=f"{__name__}.roster:CASTING",
    starter=f"{__name__}.starter:STARTER",
    story=f"{__name__}.web.story:STORYTELLER",
    demo=f"{__name__}.demo:SHOW",
    rehearsal=f"{__name__}.rehearsal.part:REHEARSAL",
    editor=f"{__name__}.editor:EDITOR",
    commands={"plan": f"{__name__}.plan.command:command"},
)
