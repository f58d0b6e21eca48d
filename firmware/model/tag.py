"""A type A tag: the states of ISO 14443-3, as far as its UID."""

import math
import random
from enum import Enum, auto

from firmware import iso14443 as iso

# In the order in which they cross the air: each byte's lowest first.
Bits = list[int]


def to_bits(data: bytes) -> Bits:
    return [byte >> place & 1 for byte in data for place in range(8)]


def to_bytes(bits: Bits) -> bytes:
    return sum(bit << place for place, bit in enumerate(bits)).to_bytes((len(bits) + 7) // 8, "little")


class State(Enum):
    IDLE = auto()
    READY = auto()
    ACTIVE = auto()
    HALT = auto()


class Tag:
    """In reach from `arrives` to `leaves`, on the model's clock. It misses each `deaf_every`th request."""

    def __init__(self, uid: str, arrives: float, leaves: float = math.inf, deaf_every: int = 0) -> None:
        self.arrives, self.leaves = arrives, leaves
        self._deaf_every = deaf_every
        self._requests = 0
        self._levels = _levels(bytes.fromhex(uid))
        self.lose_power()

    def lose_power(self) -> None:
        self._state = self._falls_back_to = State.IDLE
        self._level = 0

    def hear(self, frame: Bits) -> Bits | None:
        if self._state in (State.IDLE, State.HALT):
            return self._wake(frame)
        if self._state is State.ACTIVE and frame == to_bits(iso.with_crc(iso.HLTA)):
            self._state = State.HALT
            return None
        data = to_bytes(frame)
        if self._state is State.READY and len(frame) >= 16 and data[0] == iso.CASCADE_LEVELS[self._level]:
            ours, sent = to_bits(self._levels[self._level]), frame[16:]
            if data == iso.with_crc(bytes([data[0], iso.SELECT]) + self._levels[self._level]):
                return self._selected()
            if len(sent) < iso.LEVEL_BITS and divmod(len(frame), 8) == divmod(data[1], 16):
                return ours[len(sent) :] if ours[: len(sent)] == sent else None
        self._state = self._falls_back_to
        return None

    def _wake(self, frame: Bits) -> Bits | None:
        wakers = (iso.WUPA,) if self._state is State.HALT else (iso.WUPA, iso.REQA)
        if len(frame) != iso.SHORT_FRAME_BITS or to_bytes(frame)[0] not in wakers:
            return None
        self._requests += 1
        if self._deaf_every and self._requests % self._deaf_every == 0:
            return None
        self._falls_back_to, self._state, self._level = self._state, State.READY, 0
        return to_bits(bytes([(len(self._levels) - 1) << 6 | 0x04, 0x00]))

    def _selected(self) -> Bits:
        self._level += 1
        if self._level < len(self._levels):
            sak = iso.SAK_UID_GOES_ON
        else:
            # A Classic 1K if the UID is short, else an NTAG.
            self._state, sak = State.ACTIVE, 0x08 if self._level == 1 else 0x00
        return to_bits(iso.with_crc(bytes([sak])))


class Phone(Tag):
    """A tag that makes up a new UID each time that it gets power."""

    def __init__(self, arrives: float, leaves: float = math.inf) -> None:
        self._dice = random.Random(arrives)
        super().__init__("08000000", arrives, leaves)

    def lose_power(self) -> None:
        super().lose_power()
        self._levels = _levels(b"\x08" + self._dice.randbytes(3))


def _levels(uid: bytes) -> list[bytes]:
    part = uid if len(uid) <= 4 else bytes([iso.CASCADE_TAG]) + uid[:3]
    return [part + bytes([iso.bcc(part)]), *([] if len(uid) <= 4 else _levels(uid[3:]))]
