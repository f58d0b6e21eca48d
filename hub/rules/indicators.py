"""Standing values that a game shows to other programs, over MQTT and in Home Assistant."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, runtime_checkable

from hub.rules.tables import Change


class Device(NamedTuple):
    """Somebody else's device, which is switched by a message on its own topic."""

    topic: str
    on: str
    off: str


class Indicator(NamedTuple):
    name: str
    value: bool | str
    choices: tuple[str, ...] = ()
    """All that a value which is text can be."""
    device: Device | None = None


@runtime_checkable
class Indicating(Protocol):
    """A game with indicators. A key is `GROUP/ID`, and its topic is `PREFIX/GROUP/ID`."""

    @property
    def indicator_groups(self) -> tuple[str, ...]: ...

    def indicator_keys(self) -> Iterable[str]: ...

    def indicator(self, key: str) -> Indicator | None:
        """Return the indicator as it stands, or None if the set-up has none with this key."""

    def indicators_showing(self, change: Change) -> Iterable[str]:
        """Return the keys that a change can alter.

        A change of phase, calls or set-up is taken to alter all.
        """
