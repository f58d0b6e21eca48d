"""What the hub last told a node about itself, checked before it is believed."""

import logging
from dataclasses import dataclass

from props.errors import InvalidInputError
from props.protocol import Payload
from props.signals import COLOURS, LIGHTS, Show

log = logging.getLogger(__name__)

LONGEST_NAME = 64
SPACE = 0x20
NOT_IN_PLAY = ("idle", "paused", "help", "over")
NOTHING = Show(COLOURS["dark"], (0, 500))


@dataclass(frozen=True)
class Standing:
    game: str | None = None
    light: str = "idle"
    show: Show = LIGHTS["idle"]
    opens_for: frozenset[str] = frozenset()
    holding: bool = False
    relay: bool = False
    role: object = None

    @classmethod
    def read(cls, state: Payload) -> "Standing":
        game, keys = state.get("game"), state.get("opens_for")
        light = name_in(state, "light", "idle")
        # While play stands still the hub refuses every key, so the door must not accept one.
        keys = keys if isinstance(keys, list) and state.get("light") not in NOT_IN_PLAY else []
        return cls(
            game if isinstance(game, str) else None,
            light,
            show_in(state, LIGHTS.get(light, NOTHING)),
            frozenset(key for key in keys if isinstance(key, str)),
            state.get("holding") is True,
            state.get("relay") is True,
            state.get("role"),
        )

    def for_next_boot(self) -> Payload:
        """What a node needs if it starts again with no hub: the round, the keys, and what to report."""
        kept: Payload = {"game": self.game, "opens_for": sorted(self.opens_for)}
        if self.holding:
            kept["holding"] = True
        return kept


def name_in(message: Payload, field: str, otherwise: str) -> str:
    name = message.get(field)
    fit = isinstance(name, str) and 0 < len(name) <= LONGEST_NAME and min(name.encode()) >= SPACE
    return str(name) if fit else otherwise


def show_in(message: Payload, otherwise: Show) -> Show:
    if message.get("show") is None:
        return otherwise
    try:
        return Show.parse(message["show"])
    except InvalidInputError as fault:
        log.warning("The hub sent a show that cannot be played: %s.", fault)
        return otherwise
