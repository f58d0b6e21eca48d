"""What is fitted to a node, as far as its set-up asks."""

from dataclasses import asdict, dataclass
from typing import Any

from props.errors import InvalidInputError, quoted
from props.gamefile.base import GameFile
from props.uid import KEYBOARD_FORMATS

CHOICES: dict[str, tuple[Any, ...]] = {
    "readers": (0, 1, 2),
    "gain_db": (18, 23, 33, 38, 43, 48),
    "led": ("common-cathode", "common-anode", "none"),
    "buzzer": ("passive", "active", "none"),
    "relay": ("none", "active-high", "active-low"),
    "keyboard": ("none", *KEYBOARD_FORMATS),
}


@dataclass(frozen=True)
class Hardware:
    """The keys of a node's `[hardware]`. `battery` is for a microcontroller. Raises InvalidInputError."""

    readers: int = 1
    gain_db: int = 33
    led: str = "common-cathode"
    buzzer: str = "passive"
    button: bool = True
    door_switch: bool = False
    relay: str = "none"
    keyboard: str = "none"
    battery: bool = False

    def __post_init__(self) -> None:
        if problems := [
            f"{key}: {quoted(value)} is not possible. Use one of: {', '.join(map(str, choices))}."
            for key, value in asdict(self).items()
            if value not in (choices := CHOICES.get(key, (True, False)))
            or type(value) is not type(choices[0])
        ]:
            raise InvalidInputError(*problems)
        if not self.readers and self.keyboard == "none":
            raise InvalidInputError(
                "A node with no RC522 needs a keyboard-style reader. Say what that types."
            )


def needed_by(game: GameFile, node: str) -> Hardware:
    """The usual parts, with a relay if an output goes to this node, and a switch if a puzzle reads one."""
    document = game.document()
    has_relay = any(output.get("node") == node for output in _tables(document, "outputs"))
    has_switch = any(node in (puzzle.get("open") or ()) for puzzle in _tables(document, "puzzles"))
    return Hardware(door_switch=has_switch, relay="active-high" if has_relay else "none")


def _tables(document: dict[str, Any], section: str) -> list[dict[str, Any]]:
    found = document.get(section)
    return [each for each in found.values() if isinstance(each, dict)] if isinstance(found, dict) else []
