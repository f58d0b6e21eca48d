"""The wiring check, for a Pi or a microcontroller. Each fault names the wire or setting to mend."""

from collections.abc import Callable, Iterator
from typing import Protocol

from firmware.beacon import LED_LEGS
from firmware.board import Board
from firmware.reader import Reader
from firmware.switch import Switch
from props.signals import COLOURS, REST
from props.uid import is_random

HAND_S = 15
CHIP_S = 1
MAKERS_VERSIONS = (0x90, 0x91, 0x92)
PURE = {"red": "#ff0000", "green": "#00ff00", "blue": "#0000ff"}


class Plan(Protocol):
    """What is fitted to a board, and how to name its pins."""

    @property
    def gain_db(self) -> int: ...

    @property
    def led(self) -> str: ...

    @property
    def buzzer(self) -> str: ...

    @property
    def relay(self) -> str: ...

    def where(self, name: str) -> str: ...


class Checkup:
    """Checks each part in turn, and counts `faults`. `say` shows a line, and `ask` a yes-or-no question."""

    def __init__(self, say: Callable[[str], None], ask: Callable[[str], bool]) -> None:
        self.faults = 0
        self._say = say
        self._ask = ask

    def check_board(self, board: Board, wiring: Plan) -> None:
        for reader in board.readers:
            tapped: list[str] = []
            if self._check_chip(board, reader, wiring, tapped):
                self._check_tag(board, reader, wiring, tapped)
        if wiring.led != "none":
            self._check_led(board, wiring)
        if wiring.buzzer != "none":
            self._check_buzzer(board, wiring)
        if board.button:
            self._check_switch(board, board.button, wiring, "button", "Press the button", "Let it go")
        if board.door:
            shut, opened = "Hold the magnet to the door switch", "Take it away"
            self._check_switch(board, board.door, wiring, "door_switch", shut, opened)
        if board.relay:
            self._check_relay(board.relay, wiring)

    def _judge(self, well: bool, good: str = "", fault: str = "") -> bool:
        self.faults += 0 if well else 1
        self._say(f"ok    {good}" if well else f"FAULT {fault}")
        return well

    def _check_chip(self, board: Board, reader: Reader, wiring: Plan, tapped: list[str]) -> bool:
        for _ in _moments(board, CHIP_S):
            tapped += reader.poll()
        version, name = reader.chip.version, f"The {reader.side} reader"
        select, reset = wiring.where(f"{reader.side}_select"), wiring.where(f"{reader.side}_reset")
        mosi, miso, sck, supply, ground = map(wiring.where, ("MOSI", "MISO", "SCK", "3.3V", "GND"))
        if version in (0x00, 0xFF):
            fault = (
                f"{name} does not answer: SPI reads all {version:02X}. Check that its header is soldered, "
                f"and its wires: 3.3V to {supply}, GND to {ground}, SDA to {select}, RST to {reset}, "
                f"MISO to {miso}, MOSI to {mosi}, SCK to {sck}."
            )
        else:
            fault = (
                f"{name} answers, but {reader.fault or 'it had to be reset'}. Check MOSI to {mosi}, RST to "
                f"{reset} and the 3.3V wire, and keep the wires under 30 cm."
            )
        maker = "" if version in MAKERS_VERSIONS else " It is a clone, and most clones work."
        good = f"{name} answers, as version {version:02X}.{maker}"
        return self._judge(reader.fault is None and not reader.resets, good, fault)

    def _check_tag(self, board: Board, reader: Reader, wiring: Plan, tapped: list[str]) -> None:
        self._say(f"      Bring a tag to the {reader.side} reader.")
        for _ in _moments(board, HAND_S):
            if tapped := tapped or reader.poll():
                break
        else:
            self._judge(
                False,
                fault=f"The {reader.side} reader saw no tag. Use a 13.56 MHz one (MIFARE or NTAG), keep "
                f"metal away, and try another hardware.gain_db than {wiring.gain_db}, such as 38 or 48.",
            )
            return
        phone = " That is a phone's random UID, which cannot be enrolled." if is_random(tapped[0]) else ""
        self._judge(True, f"The {reader.side} reader read {tapped[0]}.{phone}")

    def _check_led(self, board: Board, wiring: Plan) -> None:
        other = "common-anode" if wiring.led == "common-cathode" else "common-cathode"
        common = "GND" if wiring.led == "common-cathode" else "3.3V"
        polarity = f'If its long leg does not go to {common}, set hardware.led = "{other}".'
        if not self._ask("      Is the LED dark?"):
            self._judge(False, fault=f"The LED is lit when it should be dark. {polarity}")
            return
        missing = []
        for leg in LED_LEGS:
            board.beacon.shine(PURE[leg])
            if not self._ask(f"      Is the LED {leg}?"):
                missing.append(leg)
        board.beacon.shine(COLOURS["dark"])
        legs = ", ".join(f"the {leg} leg to {wiring.where(leg)}" for leg in missing)
        hint = {2: " These two may be swapped.", 3: f" {polarity}"}.get(len(missing), "")
        self._judge(not missing, "The LED shows each colour.", f"Check {legs}, through its resistor.{hint}")

    def _check_buzzer(self, board: Board, wiring: Plan) -> None:
        board.beacon.sound(2093)
        heard = self._ask("      Does the buzzer sound a steady note?")
        board.beacon.sound(REST)
        other = "active" if wiring.buzzer == "passive" else "passive"
        self._judge(
            heard,
            "The buzzer sounds.",
            f"Check the buzzer's + to {wiring.where('buzzer')} and its - to GND. If it only clicks "
            f'or rasps, set hardware.buzzer = "{other}"; if there is none, "none".',
        )

    def _check_relay(self, relay: Callable[[bool], None], wiring: Plan) -> None:
        if not self._ask("      Is the relay off?"):
            other = "active-low" if wiring.relay == "active-high" else "active-high"
            self._judge(
                False, fault=f'The relay is on when it should be off. Set hardware.relay = "{other}".'
            )
            return
        relay(True)
        try:
            clicked = self._ask("      Has the relay clicked on?")
        finally:
            relay(False)
        fault = f"Check the relay's IN to {wiring.where('relay')}, and its supply. It must switch at 3.3 V."
        self._judge(clicked, "The relay switches.", fault)

    def _check_switch(self, board: Board, switch: Switch, wiring: Plan, key: str, *moves: str) -> None:
        name, pin = key.replace("_", " "), wiring.where(key)
        faults = (
            f"The {name} never closed. Wire it between {pin} and GND, or set hardware.{key} = false.",
            f"The {name} never opened. {pin} is joined to GND: try the switch's other legs.",
        )
        for closed, move, fault in ((True, moves[0], faults[0]), (False, moves[1], faults[1])):
            self._say(f"      {move}.")
            if not any(switch.changed(now) and switch.closed == closed for now in _moments(board, HAND_S)):
                self._judge(False, fault=fault)
                return
        self._judge(True, f"The {name} works.")


def _moments(board: Board, seconds: float) -> Iterator[float]:
    give_up = board.clock.monotonic() + seconds
    while (now := board.clock.monotonic()) < give_up:
        yield now
        board.clock.sleep(0.005)
