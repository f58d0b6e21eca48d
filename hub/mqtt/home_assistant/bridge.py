"""Keeping Home Assistant in step with the game. It only tells: nothing there can act on the game."""

import json
from collections import deque
from contextlib import suppress
from typing import Any

from hub.cues.events import is_fresh, node_of
from hub.mqtt.gateway import Gateway
from hub.mqtt.home_assistant.devices import BIRTH, SENSORS, Devices, config_topic
from hub.referee.events import Stored
from hub.referee.live import Referee
from hub.rules.game import Game
from hub.storage.entry import Entry
from props import protocol
from props.errors import InvalidInputError
from props.gamefile import GameFile
from props.gamefile.codes import codes

# This runs on the gateway's thread, after the taps, and keeps each turn short.
MOST_A_TURN = 25
LOOK_S = 0.1
MOST_EVENTS = 500
LARGEST_CONFIG = 16 * 1024


class Bridge:
    """Publishes the nodes' devices, states and events. It listens on the gateway's link."""

    def __init__(self, referee: Referee, gateway: Gateway) -> None:
        self._referee = referee
        self._gateway = gateway
        self._devices = Devices(gateway.names)
        self._events: deque[Entry] = deque(maxlen=MOST_EVENTS)
        self._setup: GameFile | None = None
        """What the configs were last made from."""
        self._nodes: set[str] = set()
        self._codes = set(codes(referee.setup.rules, "verdicts"))
        """The verdicts that Home Assistant is told of. A game need not list its own, so they are learnt."""
        self._retained: dict[str, bytes] = {}
        self._due: dict[str, bytes] = {}
        self._versions = (-1, -1)
        self._next_look = 0.0
        referee.on_stored.listen(self._note)

    def topics(self) -> list[str]:
        return [BIRTH, config_topic("+")]

    def connected(self) -> None:
        self._events.clear()
        self._tell_all_again()

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        """Publish all again when Home Assistant starts, and note the devices of earlier hubs."""
        if topic == BIRTH and payload == b"online" and not retained:
            self._tell_all_again()
        elif retained and topic.count("/") == 3 and topic == config_topic(device := topic.split("/")[2]):
            # The broker remembers the nodes that left the game while no hub ran.
            with suppress(InvalidInputError):
                if node := self._devices.node_in(device, protocol.decode(payload, LARGEST_CONFIG)):
                    self._nodes.add(node)
                    self._setup, self._versions = None, (-1, -1)

    def work(self) -> bool:
        """Publish a few of the messages that are due. Returns whether more are waiting."""
        referee, link = self._referee, self._gateway.link
        versions, now = (referee.version, self._gateway.roster.version), referee.clock.seconds()
        if versions != self._versions and now >= self._next_look:
            self._versions, self._next_look = versions, now + LOOK_S
            self._look()
        for topic in list(self._due)[:MOST_A_TURN]:
            link.publish(topic, self._due.pop(topic), retain=True)
        # Home Assistant drops an event of a type that the device's config does not list yet.
        for _ in range(0 if self._due else min(len(self._events), MOST_A_TURN)):
            if node_of(entry := self._events[0]) and entry.verdict.code not in self._codes:
                self._codes.add(entry.verdict.code)
                self._follow(referee.setup)
                break
            self._tell_of(self._events.popleft())
        return bool(self._due or self._events)

    def _note(self, stored: Stored) -> None:
        self._events.extend(stored.revision.new)

    def _tell_all_again(self) -> None:
        self._retained.clear()
        self._setup, self._versions = None, (-1, -1)

    def _look(self) -> None:
        setup, doors = self._referee.query(_doors)
        if setup is not self._setup:
            self._follow(setup)
        for node in setup.nodes:
            self._sense(node, "online", self._gateway.roster.is_online(node))
        for node, light in doors.items():
            self._sense(node, "unlocked", light == "unlocked")

    def _follow(self, setup: GameFile) -> None:
        devices = self._devices
        for node in self._nodes - setup.nodes.keys():
            # An empty config removes the device, and an empty retained message is forgotten.
            self._keep(config_topic(devices.device_id(node)), b"")
            for leaf in SENSORS:
                self._keep(devices.topic(node, leaf), b"")
        for node in setup.nodes:
            self._keep(
                config_topic(devices.device_id(node)),
                json.dumps(devices.config(setup, node, self._codes)).encode(),
            )
        self._setup, self._nodes = setup, set(setup.nodes)

    def _sense(self, node: str, leaf: str, on: bool) -> None:
        self._keep(self._devices.topic(node, leaf), b"ON" if on else b"OFF")

    def _keep(self, topic: str, payload: bytes) -> None:
        if self._retained.get(topic) != payload:
            self._retained[topic] = self._due[topic] = payload

    def _tell_of(self, entry: Entry) -> None:
        """An event sets off automations, so one that is late is left out."""
        node = node_of(entry)
        if node in self._nodes and is_fresh(entry.t, self._referee.clock.now()):
            event = {"event_type": entry.verdict.code, "ok": entry.verdict.ok, "line": entry.line}
            self._gateway.link.publish(self._devices.topic(str(node), "verdict"), protocol.encode(event))


def _doors(game: Game[Any]) -> tuple[GameFile, dict[str, str]]:
    """Return the set-up, and each door node's light."""
    nodes = game.setup.nodes
    return game.setup, {node: game.running_light(node) for node in nodes if nodes[node].role == "door"}
