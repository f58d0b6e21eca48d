"""A board's link to the hub: Wi-Fi, the search for the hub, and the connection, each made again when lost."""

import json
import logging
from collections.abc import Callable
from typing import Any

from firmware.micro.connection import (
    BrokerSilentError,
    Connection,
    ConnectionLostError,
    ConnectionRefusedByBrokerError,
    Message,
)
from firmware.micro.mdns import Search
from firmware.micro.port import time
from firmware.micro.wifi import Wifi
from nodes.patience import Patience
from props.protocol import NODE_READS, QOS, VERSION, Payload

log = logging.getLogger(__name__)

REDIAL_S = 0.3
REDIAL_REFUSED_S = 3.0
SEARCH_S = 1.0
SEARCH_EVERY_DIALS = 4


class Link:
    def __init__(self, settings: dict[str, Any], boot: str, wifi: Wifi, clock: Callable[[], float]) -> None:
        self._wifi = wifi
        self._clock = clock
        self._id, self._prefix = settings["id"], settings["prefix"]
        self._root = f"{self._prefix}/nodes/{self._id}/"
        self._topics = [f"{self._prefix}/hub/status"] + [self._root + leaf for leaf in NODE_READS]
        self._boot, self._client_ids = boot, 0
        self._login = {
            "username": settings["user"],
            "password": settings["password"],
            "will_topic": self._root + "status",
            "will_message": _encode({"online": False, "boot": boot}),
            "will_qos": QOS,
            "will_retain": True,
        }
        self._address: tuple[str, int] | None = settings["broker"]
        self._is_fixed = self._address is not None
        self._connection: Connection | None = None
        self._search: Search | None = None
        self._patience = Patience()
        self._due = 0.0
        self._failures = 0
        self._problem = ""

    @property
    def is_up(self) -> bool:
        return self._connection is not None and self._connection.is_up

    def health(self) -> Payload:
        rtt_ms = self._connection.rtt_ms if self._connection else None
        return self._wifi.health() | ({} if rtt_ms is None else {"rtt_ms": rtt_ms})

    def send(self, leaf: str, fields: Payload) -> None:
        if self._connection is not None:
            self._connection.publish(self._root + leaf, _encode(fields), leaf == "status", self._clock())

    def be_patient(self, seconds: int) -> None:
        self._patience.asked_s = seconds

    def serve(self, rest_ms: int) -> list[Message]:
        """Do what is due, for `rest_ms` at most. Returns each message's last level, payload and flag."""
        try:
            if not self._wifi.is_up(self._clock()):
                if self._connection or self._search:
                    raise ConnectionLostError("The Wi-Fi is lost.")
            elif self._connection is not None:
                return self._exchange(self._connection, rest_ms)
            else:
                self._redial(self._clock())
        except (ConnectionLostError, OSError) as error:
            self._failed(error)
        time.sleep_ms(rest_ms)
        return []

    def close(self) -> None:
        for each in (self._connection, self._search):
            if each is not None:
                each.close()
        self._connection = self._search = None

    def _exchange(self, connection: Connection, rest_ms: int) -> list[Message]:
        was_up = connection.is_up
        connection.wait(rest_ms)
        messages = connection.serve(self._clock())
        if connection.is_up and not was_up:
            log.info("%s: connected to %s.", self._id, self._address)
            self._failures, self._problem = 0, ""
        return [
            (topic[topic.rfind("/") + 1 :], payload, retained)
            for topic, payload, retained in messages
            if topic in self._topics
        ]

    def _redial(self, now: float) -> None:
        if self._search is not None:
            found = self._search.found()
            if found is None and now < self._due:
                return
            self.close()
            self._address = found or self._address
        elif now < self._due:
            return
        # The hub is most likely where it was, but a router may have given it another address.
        elif not self._is_fixed and (not self._address or (self._failures + 1) % SEARCH_EVERY_DIALS == 0):
            self._search, self._due = Search(self._prefix, self._wifi.address()), now + SEARCH_S
            return
        if self._address is None:
            raise ConnectionLostError("No hub answers by mDNS. Start it on this network.")
        self._login["client_id"] = f"{self._id}-{self._boot}-{self._client_ids}"
        self._connection = Connection(self._address, self._login, self._topics, self._patience, now)

    def _failed(self, error: Exception) -> None:
        # The same id ends a session that the broker may still hold. Else a new one is better: a cluster ties
        # an id to the member that had it.
        if self._connection and self._connection.is_open:
            self._client_ids += not (self.is_up and isinstance(error, BrokerSilentError))
        self.close()
        problem = f"The broker cannot be reached ({error})." if isinstance(error, OSError) else str(error)
        if problem != self._problem:
            log.warning("%s: %s Taps are saved, and it keeps trying.", self._id, problem)
        pause_s = REDIAL_REFUSED_S if isinstance(error, ConnectionRefusedByBrokerError) else REDIAL_S
        if isinstance(error, BrokerSilentError):
            pause_s = 0
        self._problem, self._due = problem, self._clock() + pause_s
        self._failures += 1


def _encode(fields: Payload) -> bytes:
    return json.dumps({"v": VERSION} | fields, separators=(",", ":")).encode()
