"""The air above the antenna: which tags have power, and what their answers add up to."""

import math
from dataclasses import dataclass

from firmware.clock import Clock
from firmware.iso14443 import POWER_UP_S
from firmware.model.tag import Bits, Phone, Tag

CARRIER_HZ = 13.56e6
BIT_S = 128 / CARRIER_HZ
TURNAROUND_S = 1236 / CARRIER_HZ


def air_time(bits: Bits) -> float:
    """Return a frame's time on the air, with its parity bits, its start and its end."""
    return (len(bits) + len(bits) // 8 + 2) * BIT_S


@dataclass(frozen=True)
class Reply:
    bits: Bits
    first_collision: int | None
    ends: float


class Field:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._tags: list[Tag] = []
        self._on_since = math.inf

    def bring(self, uid: str, seconds: float = math.inf, after: float = 0, deaf_every: int = 0) -> Tag:
        """Bring a tag in reach, now or `after` some seconds."""
        now = self._clock.monotonic()
        return self._add(Tag(uid, now + after, now + after + seconds, deaf_every))

    def bring_phone(self, seconds: float = math.inf) -> Tag:
        now = self._clock.monotonic()
        return self._add(Phone(now, now + seconds))

    def _add(self, tag: Tag) -> Tag:
        now = self._clock.monotonic()
        self._tags = [*(each for each in self._tags if each.leaves > now), tag]
        return tag

    def remove(self, tag: Tag) -> None:
        tag.leaves = self._clock.monotonic()

    def power(self, on: bool) -> None:
        self._on_since = min(self._on_since, self._clock.monotonic()) if on else math.inf
        if not on:
            for tag in self._tags:
                tag.lose_power()

    def carry(self, frame: Bits) -> Reply | None:
        now = self._clock.monotonic()
        answers = []
        for tag in self._tags:
            if max(tag.arrives, self._on_since) + POWER_UP_S <= now and (answer := tag.hear(frame)):
                ends = now + air_time(frame) + TURNAROUND_S + air_time(answer)
                if ends <= tag.leaves:
                    answers.append((answer, ends))
        if not answers:
            return None
        columns = [set(column) for column in zip(*(answer for answer, _ in answers), strict=False)]
        collision = next((place for place, column in enumerate(columns) if len(column) > 1), None)
        return Reply([max(column) for column in columns], collision, answers[0][1])
