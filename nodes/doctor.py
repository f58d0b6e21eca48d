"""The wiring check. It goes from the bus outwards, and each fault names the wire or setting to mend."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING

from firmware import pi
from firmware.switch import Switch
from firmware.wiring import LED_LEGS, SELECT_PINS, SPI_PINS, Wiring, pin_name
from nodes.config import NodeConfig
from nodes.link import Heard, Link
from nodes.node import new_boot
from nodes.route import Route
from props import uid
from props.errors import InvalidInputError, PfahlerError
from props.protocol import SILENCE_S, Payload, decode
from props.signals import COLOURS, REST

if TYPE_CHECKING:
    from firmware.board import Board
    from firmware.reader import Reader

HAND_S = 15
CHIP_S = 1
WEAK_DBM = -75
MAKERS_VERSIONS = (0x90, 0x91, 0x92)
PURE = dict(zip(LED_LEGS, ("#ff0000", "#00ff00", "#0000ff"), strict=True))


class Doctor:
    def __init__(self, say: Callable[[str], None], ask: Callable[[str], bool]) -> None:
        self._say = say
        self._ask = ask
        self._faults = 0

    def examine(
        self, config: NodeConfig, open_board: Callable[[Wiring], AbstractContextManager["Board"]]
    ) -> bool:
        try:
            with open_board(config.wiring) as board:
                self._judge(True, "SPI is on, and the pins are free.")
                self.check_board(board, config.wiring)
        except PfahlerError as trouble:
            self._judge(False, fault=str(trouble))
        self.check_vitals(pi.vitals())
        self.check_link(config.route)
        self._say(f"{self._faults} to mend." if self._faults else "All is well.")
        return not self._faults

    def check_board(self, board: "Board", wiring: Wiring) -> None:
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

    def check_vitals(self, vitals: Payload) -> None:
        if "low_voltage" in vitals:
            fault = "The supply sags, which resets readers. Use a shorter cable or a stronger battery."
            self._judge(not vitals["low_voltage"], "The supply is steady.", fault)
        if "rssi" in vitals:
            signal = f"The Wi-Fi's signal is {vitals['rssi']} dBm."
            self._judge(vitals["rssi"] >= WEAK_DBM, signal, f"{signal} Move the router nearer.")

    def check_link(self, route: Route, patience_s: float = SILENCE_S) -> None:
        heard, problem = _listen(route, patience_s)
        if not self._judge(not problem, "The broker lets this node in.", problem):
            return
        if not self._judge(
            heard.get("status", {}).get("online") is True,
            "The hub is running.",
            f'No hub speaks at this broker. Start it, and check that its prefix is "{route.topics.prefix}".',
        ):
            return
        role = heard.get("state", {}).get("role")
        self._judge(
            bool(role),
            f'The game has "{route.node_id}" as a {role}.',
            f'The game has no node "{route.node_id}". Correct `id`, or run it and adopt it on the dashboard.',
        )

    def _judge(self, well: bool, good: str = "", fault: str = "") -> bool:
        self._faults += not well
        self._say(f"ok    {good}" if well else f"FAULT {fault}")
        return well

    def _check_chip(self, board: "Board", reader: "Reader", wiring: Wiring, tapped: list[str]) -> bool:
        for _ in _moments(board, CHIP_S):
            tapped += reader.poll()
        version, name = reader.chip.version, f"The {reader.side} reader"
        select, reset = pin_name(SELECT_PINS[reader.side]), pin_name(wiring.pins[f"{reader.side}_reset"])
        mosi, miso, sck = map(pin_name, SPI_PINS.values())
        if version in (0x00, 0xFF):
            fault = (
                f"{name} does not answer: SPI reads all {version:02X}. Check that its header is soldered, "
                f"and its wires: 3.3V to header pin 17, GND to pin 20, SDA to {select}, RST to {reset}, "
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

    def _check_tag(self, board: "Board", reader: "Reader", wiring: Wiring, tapped: list[str]) -> None:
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
        phone = " That is a phone's random UID, which cannot be enrolled." if uid.is_random(tapped[0]) else ""
        self._judge(True, f"The {reader.side} reader read {tapped[0]}.{phone}")

    def _check_led(self, board: "Board", wiring: Wiring) -> None:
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
        legs = ", ".join(f"the {leg} leg to {pin_name(wiring.pins[leg])}" for leg in missing)
        hint = {2: " These two may be swapped.", 3: f" {polarity}"}.get(len(missing), "")
        self._judge(not missing, "The LED shows each colour.", f"Check {legs}, through its resistor.{hint}")

    def _check_buzzer(self, board: "Board", wiring: Wiring) -> None:
        board.beacon.sound(2093)
        heard = self._ask("      Does the buzzer sound a steady note?")
        board.beacon.sound(REST)
        other = "active" if wiring.buzzer == "passive" else "passive"
        self._judge(
            heard,
            "The buzzer sounds.",
            f"Check the buzzer's + to {pin_name(wiring.pins['buzzer'])} and its - to GND. If it only clicks "
            f'or rasps, set hardware.buzzer = "{other}"; if there is none, "none".',
        )

    def _check_switch(self, board: "Board", switch: Switch, wiring: Wiring, key: str, *moves: str) -> None:
        name, pin = key.replace("_", " "), pin_name(wiring.pins[key])
        faults = (
            f"The {name} never closed. Wire it between {pin} and GND, or set hardware.{key} = false.",
            f"The {name} never opened. {pin} is joined to GND: try the switch's other legs.",
        )
        for closed, move, fault in zip((True, False), moves, faults, strict=True):
            self._say(f"      {move}.")
            if not any(switch.changed(now) and switch.closed == closed for now in _moments(board, HAND_S)):
                self._judge(False, fault=fault)
                return
        self._judge(True, f"The {name} works.")


def _moments(board: "Board", seconds: float) -> Iterator[float]:
    give_up = board.clock.monotonic() + seconds
    while (now := board.clock.monotonic()) < give_up:
        yield now
        board.clock.sleep(0.005)


def _listen(route: Route, patience_s: float) -> tuple[dict[str, Payload], str]:
    """What the hub says to this node, or why there is no link. Nothing is published."""
    link, heard = Link(route, new_boot(), only_listens=True), {}
    give_up = time.monotonic() + patience_s
    try:
        while time.monotonic() < give_up and "status" not in heard and not link.problem:
            for news in link.wait(give_up - time.monotonic()):
                # A retained status may be that of a hub long gone.
                if isinstance(news, Heard) and not (news.leaf == "status" and news.retained):
                    with suppress(InvalidInputError):
                        heard[news.leaf] = decode(news.payload)
        return heard, "" if link.is_up else link.problem or "The broker does not answer. Check the Wi-Fi."
    finally:
        link.close()
