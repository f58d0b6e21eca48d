"""Keeping a game's indicators, such as a room's outputs and puzzles, retained on the broker."""

import json
from typing import Any

from hub.mqtt.link import Link
from hub.referee.events import RoundBegun, Stored
from hub.referee.live import Referee
from hub.rules.indicators import Indicating, Indicator
from props.protocol import NODE_ID, Topics

Messages = dict[str, bytes]
"""Retained payloads by topic. An empty one has the broker forget the topic."""

PLATFORMS = ("binary_sensor", "sensor")


class IndicatorPublisher:
    """A listener on the gateway's link. It does nothing for a game that has no indicators."""

    def __init__(self, referee: Referee, link: Link, topics: Topics, home_assistant: bool) -> None:
        self._referee = referee
        self._link = link
        self._topics = topics
        self._home_assistant = home_assistant
        self._groups = referee.query(
            lambda game: game.indicator_groups if isinstance(game, Indicating) else ()
        )
        self._shown: dict[str, Indicator] = {}
        self._sent: Messages = {}
        self._title = ""
        self._left_over: set[str] = set()
        # The referee's listeners write these two, so they are taken only within a query.
        self._changed: set[str] = set()
        self._all_changed = False
        if self._groups:
            referee.on_stored.listen(self._note)
            referee.on_round_begun.listen(self._note_round)

    def topics(self) -> list[str]:
        return [f"{self._topics.prefix}/{group}/+" for group in self._groups]

    def connected(self) -> None:
        self._sent.clear()
        self._all_changed = bool(self._groups)

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        """Clear a retained indicator that left the game while no hub ran."""
        if retained and topic.startswith(prefix := f"{self._topics.prefix}/"):
            group, _, name = topic.removeprefix(prefix).partition("/")
            if group in self._groups and NODE_ID.fullmatch(name):
                self._left_over.add(f"{group}/{name}")

    def work(self) -> bool:
        if self._changed or self._all_changed or self._left_over:
            messages: Messages = {}
            due = self._referee.query(self._take_due)
            for key, indicator in due.items():
                messages |= self._leaving(key, indicator)
            for key, indicator in due.items():
                messages |= self._standing(key, indicator) if indicator else {}
            for topic, payload in messages.items():
                if self._sent.get(topic) != payload:
                    self._sent[topic] = payload
                    self._link.publish(topic, payload, retain=True)
        return False

    def _take_due(self, game: Any) -> dict[str, Indicator | None]:
        keys = [*self._changed, *self._left_over]
        if self._all_changed:
            keys += [*game.indicator_keys(), *self._shown]
        self._changed, self._left_over, self._all_changed = set(), set(), False
        self._title = game.setup.title
        return {key: game.indicator(key) for key in keys}

    def _leaving(self, key: str, indicator: Indicator | None) -> Messages:
        """Switch off the key's old device, and forget a key that is gone. What stands is laid over this."""
        was = self._shown.pop(key, None)
        messages = {was.device.topic: was.device.off.encode()} if was and was.device else {}
        if indicator is None:
            messages[self._topic(key)] = b""
            if self._home_assistant:
                messages |= {self._config_topic(key, platform): b"" for platform in PLATFORMS}
        return messages

    def _standing(self, key: str, indicator: Indicator) -> Messages:
        self._shown[key] = indicator
        value, device = indicator.value, indicator.device
        messages = {
            self._topic(key): (value if isinstance(value, str) else "ON" if value else "OFF").encode()
        }
        if device:
            messages[device.topic] = (device.on if value else device.off).encode()
        if self._home_assistant:
            platform = "sensor" if indicator.choices else "binary_sensor"
            messages[self._config_topic(key, platform)] = json.dumps(self._config(key, indicator)).encode()
        return messages

    def _topic(self, key: str) -> str:
        return f"{self._topics.prefix}/{key}"

    @property
    def _room(self) -> str:
        return f"pfahler_{self._topics.prefix.replace('/', '_')}_room"

    def _config_topic(self, key: str, platform: str) -> str:
        return f"homeassistant/{platform}/{self._room}/{key.replace('/', '_')}/config"

    def _config(self, key: str, indicator: Indicator) -> dict[str, Any]:
        """Return an indicator's entry for Home Assistant's MQTT discovery."""
        return {
            "name": indicator.name,
            "unique_id": f"{self._room}_{key.replace('/', '_')}",
            "state_topic": self._topic(key),
            "device": {"identifiers": [self._room], "name": self._title, "manufacturer": "Pfahler"},
            "origin": {"name": "Pfahler"},
            "availability_topic": self._topics.hub_status,
            "availability_template": "{{ 'online' if value_json.online else 'offline' }}",
            "qos": 1,
            **({"device_class": "enum", "options": indicator.choices} if indicator.choices else {}),
        }

    def _note(self, stored: Stored) -> None:
        game: Any = stored.game
        everywhere = (game.phases.name, game.calls.name, game.edits.name)
        for change in stored.revision.changes:
            self._all_changed |= change.table in everywhere
            self._changed.update(game.indicators_showing(change))
        if self._changed or self._all_changed:
            self._link.wake()

    def _note_round(self, _: RoundBegun) -> None:
        self._all_changed = True
        self._link.wake()
