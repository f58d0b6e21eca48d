"""One reader: a tag that arrives is one tap, and a chip that fails is reset until it works."""

import logging
import math
from typing import Any

from firmware.chip import Chip, ChipError
from firmware.clock import Clock
from firmware.inventory import Inventory
from props.uid import from_bytes, is_random

log = logging.getLogger(__name__)

GONE_AFTER_S = 0.25
# Sooner than that, or a chip with its antenna off would pass for a tag that has left.
CHECK_EVERY_S = 0.2
RETRY_EVERY_S = 0.5
RESET_PULSE_S = 0.002
OSCILLATOR_START_S = 0.05
SLOWEST_START_S = 0.2
# A phone makes up a new UID whenever the field comes back, so all such UIDs count as one tag.
PHONE = "phone"

DOWN, PULSED, WAKING, UP = range(4)


class Reader:
    """Turns a chip's polls into taps. `reset` is its RST pin, with `on` and `off`. Polling sets it up."""

    def __init__(self, side: str, chip: Chip, reset: Any, clock: Clock) -> None:
        self.side = side
        self.chip = chip
        self.resets = 0
        self.fault: str | None = None
        self._reset = reset
        self._clock = clock
        self._inventory = Inventory(chip)
        self._failures = 0
        self._stage = DOWN
        self._has_looked = False
        self._due = self._check_at = -math.inf
        self._missed_since: dict[str, float | None] = {}

    @property
    def holding(self) -> list[str] | None:
        """The UIDs of the tags that lie on the reader, phones left out. None until it has looked."""
        return [uid for uid in self._missed_since if uid != PHONE] if self._has_looked else None

    def poll(self) -> list[str]:
        """Return the UIDs of the tags that have arrived since the last poll."""
        now = self._clock.monotonic()
        try:
            if self._stage != UP and not self._restart(now):
                return []
            if now >= self._check_at:
                self._check_at = now + CHECK_EVERY_S
                self.chip.check()
            seen = self._inventory.take()
        except (ChipError, OSError) as fault:
            self._failed(str(fault), now)
            return []
        if self._failures:
            self.resets += 1
            log.info("The %s reader was reset, and works again.", self.side)
        self._failures, self.fault, self._has_looked = 0, None, True
        return self._arrivals([from_bytes(uid) for uid in seen], now)

    def _restart(self, now: float) -> bool:
        # The chip wakes between polls, so that the other reader is not kept waiting.
        if self._stage == DOWN and now >= self._due:
            self._reset.off()
            self._clock.sleep(RESET_PULSE_S)
            self._reset.on()
            self._stage, self._due = PULSED, self._clock.monotonic() + OSCILLATOR_START_S
        elif self._stage == PULSED and now >= self._due:
            # For a board whose RST is not wired.
            self.chip.reset()
            self._stage, self._due = WAKING, now + SLOWEST_START_S
        if self._stage == WAKING:
            if self.chip.is_awake():
                self.chip.set_up()
                self._stage = UP
            elif now >= self._due:
                raise ChipError("it does not wake from a reset")
        return self._stage == UP

    def _failed(self, why: str, now: float) -> None:
        self._stage, self._due = DOWN, now
        self._failures += 1
        # A blind reader cannot tell that a tag has left, so one that rests on it makes no second tap.
        self._missed_since = dict.fromkeys(self._missed_since)
        if self._failures == 1:
            log.warning("The %s reader failed: %s. Resetting it.", self.side, why)
            return
        if self.fault is None:
            log.error("The %s reader is faulty: %s. Run the wiring check.", self.side, why)
        self.fault, self._due = why, now + RETRY_EVERY_S

    def _arrivals(self, seen: list[str], now: float) -> list[str]:
        arrived, present = [], []
        for uid in seen:
            tag = PHONE if is_random(uid) else uid
            if tag not in self._missed_since and tag not in present:
                arrived.append(uid)
            present.append(tag)
        # A resting tag misses a poll now and then, so only a real gap starts a new tap.
        for tag, since in list(self._missed_since.items()):
            if since is None:
                self._missed_since[tag] = now
            elif now - since >= GONE_AFTER_S:
                del self._missed_since[tag]
        self._missed_since.update(dict.fromkeys(present))
        return arrived
