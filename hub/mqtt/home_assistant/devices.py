"""What Home Assistant is told about a node, and on which topics."""

from collections.abc import Collection
from importlib.metadata import version
from typing import Any

from props.gamefile import GameFile
from props.gamefile.base import spoken
from props.protocol import DEFAULT_PREFIX, Topics

BIRTH = "homeassistant/status"
ORIGIN = "Pfahler"
SENSORS = ("online", "unlocked")


def config_topic(device: str) -> str:
    return f"homeassistant/device/{device}/config"


class Devices:
    """Makes the ids, topics and discovery configs of one hub's nodes."""

    def __init__(self, topics: Topics) -> None:
        self._topics = topics
        self._origin = {"name": ORIGIN, "sw_version": version("pfahler")}

    def device_id(self, node: str) -> str:
        """Return a node's id in Home Assistant. Any prefix comes first, before an underscore."""
        prefix = self._topics.prefix
        return node if prefix == DEFAULT_PREFIX else f"{prefix.replace('/', '_')}_{node}"

    def topic(self, node: str, leaf: str) -> str:
        """Return a state's topic. It is not under `nodes/`, which the guest's login may not read."""
        return f"{self._topics.prefix}/home-assistant/{node}/{leaf}"

    def node_in(self, device: str, config: dict[str, Any]) -> str | None:
        """Return the node, if this is a config that a hub with this prefix has published."""
        node = device.rpartition("_")[2]
        is_ours = config.get("availability_topic") == self._topics.hub_status
        return node if is_ours and self.device_id(node) == device else None

    def config(self, setup: GameFile, node: str, codes: Collection[str]) -> dict[str, Any]:
        """Return a node's discovery config, whose event can be any of these verdict codes."""
        listed, unique = setup.nodes[node], f"pfahler_{self.device_id(node)}"
        components: dict[str, dict[str, Any]] = {
            "online": {
                "platform": "binary_sensor",
                "device_class": "connectivity",
                "entity_category": "diagnostic",
            },
            "verdict": {
                "platform": "event",
                "name": "Verdict",
                "event_types": sorted(codes),
            },
        }
        if listed.role == "door":
            components["unlocked"] = {"platform": "binary_sensor", "device_class": "lock"}
        for leaf, component in components.items():
            component.update(unique_id=f"{unique}_{leaf}", state_topic=self.topic(node, leaf))
        return {
            "device": {
                "identifiers": [unique],
                "name": listed.name or spoken(node).capitalize(),
                "manufacturer": ORIGIN,
                "model": f"{listed.role.capitalize()} node",
            },
            "origin": self._origin,
            "availability_topic": self._topics.hub_status,
            "availability_template": "{{ 'online' if value_json.online else 'offline' }}",
            "qos": 1,
            "components": components,
        }
