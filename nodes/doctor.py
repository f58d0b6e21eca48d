"""`pfahler-node doctor`: the wiring check, and then the supply, the Wi-Fi, the broker and the hub."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from firmware import pi
from firmware.board import Board
from firmware.checkup import Checkup
from firmware.wiring import Wiring
from nodes.config import NodeConfig
from nodes.link import Heard, Link
from nodes.node import new_boot
from nodes.route import Route
from props.errors import InvalidInputError, PfahlerError
from props.protocol import SILENCE_S, Payload, decode

WEAK_DBM = -75


class Doctor(Checkup):
    def examine(
        self, config: NodeConfig, open_board: Callable[[Wiring], AbstractContextManager[Board]]
    ) -> bool:
        try:
            with open_board(config.wiring) as board:
                self._judge(True, "SPI is on, and the pins are free.")
                self.check_board(board, config.wiring)
        except PfahlerError as error:
            self._judge(False, fault=str(error))
        self.check_vitals(pi.vitals())
        self.check_link(config.route)
        self._say(f"{self.faults} to mend." if self.faults else "All is well.")
        return not self.faults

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


def _listen(route: Route, patience_s: float) -> tuple[dict[str, Payload], str]:
    """Return what the hub says to this node, or why there is no link. Nothing is published."""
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
