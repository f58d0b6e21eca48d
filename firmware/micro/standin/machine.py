"""Pins and SPI for MicroPython on a computer. Each use goes down a socket to `firmware.model.bench`."""

import os
import struct
import sys
from typing import Any

from firmware.micro.standin.frames import (
    ANALOGUE,
    BUSY,
    DUTY,
    EXCHANGE,
    FEED,
    FREQUENCY,
    GET,
    LAYOUT,
    RADIO,
    RESET_STATUS,
    SEND,
    SET,
    SLEEP,
    SLEEP_UNIT_S,
    STOP,
    TURN,
)

# Nobody brushes past a simulated reader, so the loop may rest for longer than a board's does.
REST_MS = 20
# What a board would give as `sys.implementation._machine`.
MODEL = os.getenv("PFAHLER_BENCH_MODEL")


class StandIn:
    """The socket, and the readers' clock. That passes only as the driver sleeps, or as the bench says."""

    def __init__(self) -> None:
        self.clock = self
        self._socket = open(int(os.getenv("PFAHLER_BENCH", "")), "r+b")
        self._frames = bytearray()
        self._now = 0.0

    def tell(self, kind: int, pin: int = 0, value: int = 0) -> None:
        self._frames.extend(struct.pack(LAYOUT, kind, pin, value))

    def ask(self, kind: int, pin: int = 0, value: int = 0) -> int:
        self.tell(kind, pin, value)
        try:
            self._socket.write(self._frames)
            answer = self._socket.read(2)
        except OSError:
            answer = b""
        self._frames = bytearray()
        if len(answer) < 2:
            # The bench has gone, as the power would.
            sys.exit(0)
        return answer[0] | answer[1] << 8

    def monotonic(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self._now += seconds
        self.tell(SLEEP, 0, round(seconds / SLEEP_UNIT_S))

    def turn(self, waiting: int, unanswered: int) -> int:
        """Let the bench move its tags. Returns the milliseconds that the loop may rest."""
        mood, skip = divmod(self.ask(TURN, min(unanswered, 255), waiting), 256)
        if mood == STOP:
            sys.exit(0)
        self.sleep(skip / 100)
        return 0 if mood == BUSY else REST_MS

    def on_signal(self, kind: str, name: str) -> None:
        try:
            sys.stdout.write(f"{kind} {name}\n")
        except OSError:
            # Whoever read this may have gone. The taps still count.
            return

    def say(self, line: str) -> None:
        """Print a line, once the bench has caught up with the pins that it is about."""
        self.ask(GET)
        print(line)

    def signal_strength(self) -> int:
        """Return the signal in dBm, or 0 while the network is out of reach."""
        return -self.ask(RADIO)


stand_in = StandIn()


class Pin:
    IN, OUT, PULL_UP = 0, 1, 1

    def __init__(self, number: int, mode: int = IN, pull: int = 0, value: int | None = None) -> None:
        self.number = number
        if value is not None:
            self(value)

    def __call__(self, value: int | None = None) -> int | None:
        if value is None:
            return stand_in.ask(GET, self.number)
        stand_in.tell(SET, self.number, value)
        return None

    def on(self) -> None:
        self(1)

    def off(self) -> None:
        self(0)


class SPI:
    def __init__(self, bus: int, baudrate: int, sck: Pin, mosi: Pin, miso: Pin) -> None:
        self._clock_pin = sck.number

    def write(self, frame: bytearray) -> None:
        stand_in.tell(SEND, self._clock_pin, frame[0] << 8 | frame[1])

    def write_readinto(self, frame: bytearray, answer: bytearray) -> None:
        answer[0], answer[1] = divmod(stand_in.ask(EXCHANGE, self._clock_pin, frame[0] << 8 | frame[1]), 256)


class PWM:
    def __init__(self, pin: Pin, freq: int, duty_u16: int) -> None:
        self._number = pin.number
        self.freq(freq)
        self.duty_u16(duty_u16)

    def freq(self, hz: int) -> None:
        stand_in.tell(FREQUENCY, self._number, hz)

    def duty_u16(self, duty: int) -> None:
        stand_in.tell(DUTY, self._number, duty)


class ADC:
    ATTN_11DB = 3

    def __init__(self, pin: Pin) -> None:
        self._number = pin.number

    def atten(self, level: int) -> None:
        """Do nothing, since the bench's converter has the whole range."""

    def read_uv(self) -> int:
        return stand_in.ask(ANALOGUE, self._number) * 1000

    def read_u16(self) -> int:
        return self.read_uv() * 0xFFFF // 3_300_000


class WDT:
    def __init__(self, timeout: int) -> None:
        self._timeout = timeout
        stand_in.ask(FEED, 1, timeout)

    def feed(self) -> None:
        stand_in.tell(FEED, 0, self._timeout)


class Timer:
    """Only ever started to feed the watchdog for good, which here is to switch it off."""

    def __init__(self, number: int) -> None:
        self.number = number

    def init(self, period: int, callback: Any) -> None:
        stand_in.ask(FEED, 1, 0)


def reset() -> None:
    sys.exit(RESET_STATUS)
