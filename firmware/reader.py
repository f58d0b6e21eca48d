"""One reader: a tag that arrives is one tap, and a chip that fails is reset until it works."""

import logging
import math
from typing import Any

from firmware.chip import Chip, ChipError
from firmware.clock import Clock
from firmware.inventory import Inventory
from props.uid import from_bytes

log = logging.getLogger(__name__)

GONE_AFTER_S = 0.25
# Sooner than that, or a chip with its antenna off would pass for a tag that has left.
CHECK_EVERY_S = 0.2
RETRY_EVERY_S = 0.5
RESET_PULSE_S = 0.002
OSCILLATOR_START_S = 0.05


class Reader:
    """`reset` is a gpiozero output on the chip's RST pin. The first poll sets the chip up."""

    def __init__(self, side: str, chip: Chip, reset: Any, clock: Clock) -> None:
        self.side = side
        self.chip = chip
        self.resets = 0
        self.fault: str | None = None
        self._reset = reset
        self._clock = clock
        self._inventory = Inventory(chip)
        self._failures = 0
        self._set_up = False
        self._awake_at: float | None = None
        self._retry_at = self._check_at = -math.inf
        self._missed_since: dict[bytes, float | None] = {}

    def poll(self) -> list[str]:
        """The UIDs of the tags that have arrived since the last poll."""
        now = self._clock.monotonic()
        try:
            if not self._set_up and not self._restart(now):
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
        self._failures, self.fault = 0, None
        return [from_bytes(uid) for uid in self._arrivals(seen, now)]

    def _restart(self, now: float) -> bool:
        # The chip wakes between polls, so that the other reader is not kept waiting.
        if self._awake_at is None and now >= self._retry_at:
            self._reset.off()
            self._clock.sleep(RESET_PULSE_S)
            self._reset.on()
            self._awake_at = self._clock.monotonic() + OSCILLATOR_START_S
        elif self._awake_at is not None and now >= self._awake_at:
            self._awake_at = None
            self.chip.set_up()
            self._set_up = True
        return self._set_up

    def _failed(self, why: str, now: float) -> None:
        self._set_up = False
        self._failures += 1
        # A blind reader cannot tell that a tag has left, so one that rests on it makes no second tap.
        self._missed_since = dict.fromkeys(self._missed_since)
        if self._failures == 1:
            log.warning("The %s reader failed: %s. Resetting it.", self.side, why)
            return
        if self.fault is None:
            log.error("The %s reader is faulty: %s. Run `pfahler-node doctor`.", self.side, why)
        self.fault, self._retry_at = why, now + RETRY_EVERY_S

    def _arrivals(self, seen: list[bytes], now: float) -> list[bytes]:
        arrived = [uid for uid in seen if uid not in self._missed_since]
        # A resting tag misses a poll now and then, so only a real gap starts a new tap.
        for uid, since in list(self._missed_since.items()):
            if since is None:
                self._missed_since[uid] = now
            elif now - since >= GONE_AFTER_S:
                del self._missed_since[uid]
        self._missed_since.update(dict.fromkeys(seen))
        return arrived
