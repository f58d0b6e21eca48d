"""Joins the game's Wi-Fi, and joins it again whenever it is lost. No call waits for the network."""

import logging
from typing import Any

log = logging.getLogger(__name__)

# A join gets the shorter time once the radio has given up. But an ESP32 goes on naming its last failure
# while it tries anew, so every other join gets the longer time whatever the radio says.
JOIN_S = 15
REJOIN_S = 2


class Wifi:
    """`settings` has the network's `name`, its `password` and perhaps a `country`. This starts the radio."""

    def __init__(self, settings: dict[str, Any]) -> None:
        network: Any = __import__("network")
        if settings.get("country"):
            network.country(settings["country"])
        self._settings = settings
        self._radio = network.WLAN(network.STA_IF)
        self._radio.active(True)
        # Power saving holds a verdict back for up to several beacons.
        self._radio.config(pm=self._radio.PM_NONE)
        self._given_up = (network.STAT_IDLE, network.STAT_NO_AP_FOUND)
        self._asked_at: float = -JOIN_S
        self._tries = 0

    def is_up(self, now: float) -> bool:
        """Return whether the network is joined. Call this at every turn: it also asks the radio to join."""
        if self._radio.isconnected():
            self._asked_at, self._tries = -JOIN_S, 0
            return True
        has_given_up = self._tries % 2 and self._radio.status() in self._given_up
        if now - self._asked_at >= (REJOIN_S if has_given_up else JOIN_S):
            self._asked_at = now
            self._tries += 1
            if self._tries == 2:
                log.warning("The Wi-Fi is not joined. Check its name and password, and that it has 2.4 GHz.")
            try:
                self._radio.disconnect()
                self._radio.connect(self._settings["name"], self._settings["password"])
            except OSError as error:
                log.warning("The radio failed (%s). It is tried again.", error)
        return False

    def address(self) -> str:
        return str(self._radio.ifconfig()[0])

    def health(self) -> dict[str, Any]:
        try:
            rssi = self._radio.status("rssi")
        except OSError:
            return {}
        return {"rssi": rssi} if rssi else {}
