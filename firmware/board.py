"""Everything that is wired to one node, on a Pi or a microcontroller."""

from collections.abc import Callable, Iterator

from firmware.beacon import Beacon
from firmware.clock import Clock
from firmware.reader import Reader
from firmware.senses import Contact, Holding, Press, ReaderHealth, Sensed, Tap
from firmware.switch import Switch

# Long enough to leave the processor mostly idle. A wand or a glove only brushes past a tag.
REST_S = 0.005
SWEPT_REST_S = 0.001
BUTTON_SETTLES_S = 0.02
# A door rattles in its frame for longer than a button bounces.
DOOR_SETTLES_S = 0.2


class Board:
    """A node's readers, light and switches. `relay` switches its relay. A part not fitted is None."""

    def __init__(
        self,
        readers: list[Reader],
        beacon: Beacon,
        button: Switch | None,
        door: Switch | None,
        clock: Clock,
        relay: Callable[[bool], None] | None = None,
    ) -> None:
        self.readers = readers
        self.beacon = beacon
        self.button = button
        self.door = door
        self.clock = clock
        self.relay = relay
        self.health = ReaderHealth()
        self._held: tuple[str, ...] | None = None

    def poll(self, is_swept: bool = False) -> Iterator[Sensed]:
        """Look at everything once, and rest."""
        yield from self.look()
        self.clock.sleep(SWEPT_REST_S if is_swept else REST_S)

    def look(self) -> Iterator[Sensed]:
        """Look at everything once, and yield what has changed."""
        for reader in self.readers:
            for uid in reader.poll():
                yield Tap(uid, reader.side)
        if (held := self._holding()) not in (None, self._held):
            self._held = held
            yield Holding(held or ())
        now = self.clock.monotonic()
        if self.button and self.button.changed(now) and self.button.closed:
            yield Press()
        # The magnet closes the switch while the door is shut.
        if self.door and self.door.changed(now):
            yield Contact(open=not self.door.closed)
        health = ReaderHealth(
            ok=all(reader.fault is None for reader in self.readers),
            resets=sum(reader.resets for reader in self.readers),
        )
        if health != self.health:
            self.health = health
            yield health

    def _holding(self) -> tuple[str, ...] | None:
        """Return the tags on all readers, or None until each has looked or has failed."""
        held = [reader.holding for reader in self.readers if reader.holding is not None or not reader.fault]
        if not held or None in held:
            return None
        return tuple(sorted({uid for uids in held for uid in uids or ()}))
