"""What a room shows on MQTT: its outputs, how each puzzle stands, and how the round does."""

from collections.abc import Iterable

from hub.games.puzzles.rules.play import Play
from hub.rules.indicators import Device, Indicator
from hub.rules.tables import Change
from hub.rules.verdict import sentence

GROUPS = ("outputs", "puzzles", "round")
ROUND = "round/state"
ROUND_STATES = ("setup", "running", "paused", "won", "lost", "ended")
PUZZLE_STATES = ("waiting", "open", "solved")


def keys(game: Play) -> list[str]:
    """Return the key of each indicator, which is its topic under the hub's prefix."""
    setup = game.setup
    return [*(f"outputs/{it}" for it in setup.outputs), *(f"puzzles/{it}" for it in setup.puzzles), ROUND]


def indicator(game: Play, key: str) -> Indicator | None:
    """Return an indicator as it stands, or None if the room no longer has it."""
    setup = game.setup
    group, _, name = key.partition("/")
    if group == "outputs" and name in setup.outputs:
        mqtt = setup.outputs[name].mqtt
        device = Device(mqtt.topic, mqtt.on, mqtt.off) if mqtt else None
        return Indicator(sentence(setup.name_of(name, "outputs")), game.is_on(name), device=device)
    if group == "puzzles" and name in setup.puzzles:
        return Indicator(setup.title_of(name), game.state_of(name), PUZZLE_STATES)
    if key == ROUND:
        state = game.tally.result or ("ended" if game.phase == "over" else game.phase)
        return Indicator("Round", state, ROUND_STATES)
    return None


def showing(game: Play, change: Change) -> Iterable[str]:
    """Return the keys of the indicators that this change may have switched."""
    if change.table not in (game.open.name, game.solved.name):
        return ()
    return [f"puzzles/{change.key}", *(f"outputs/{it}" for it in game.setup.outputs_of.get(change.key, ()))]
