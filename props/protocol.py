"""The MQTT topics and payloads. docs/mqtt.md describes them for someone who writes a node."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from props.errors import InvalidInputError

VERSION = 1
QOS = 1
DEFAULT_PREFIX = "pfahler"
MAX_PAYLOAD = 4096

HEARTBEAT_S = 2.0
SILENCE_S = 6.0
KEEPALIVE_S = 4
RESEND_S = 0.7
STALE_VERDICT_S = 3.0

NODE_ID = re.compile(r"[a-z0-9-]{1,64}")
NODE_WRITES = ("report", "status")
NODE_READS = ("verdict", "state", "show", "update")
# The most UIDs in a `holding` report.
MOST_HELD = 32

Payload = dict[str, Any]

_encode = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(frozen=True)
class Topics:
    """The topics under one prefix. Games that share a broker each take their own."""

    prefix: str = DEFAULT_PREFIX

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]+(/[A-Za-z0-9_-]+)*", self.prefix):
            raise InvalidInputError(
                f"The topic prefix {self.prefix!r} cannot be used. "
                "Use letters, digits, - and _, with / between levels."
            )

    @property
    def hub_status(self) -> str:
        return f"{self.prefix}/hub/status"

    def node(self, node_id: str, leaf: str) -> str:
        return f"{self.prefix}/nodes/{node_id}/{leaf}"

    def split(self, topic: str) -> tuple[str, str] | None:
        """Return the node id and the last level of a node's topic; None for any other topic."""
        rest = topic.removeprefix(f"{self.prefix}/nodes/")
        node_id, _, leaf = rest.partition("/")
        return (node_id, leaf) if rest != topic and leaf and "/" not in leaf else None


def encode(fields: Mapping[str, Any]) -> bytes:
    return _encode({"v": VERSION, **fields}).encode()


def decode(payload: bytes, limit: int = MAX_PAYLOAD) -> Payload:
    """Return the JSON object in a payload. The caller checks `v`, since a bad report still gets an answer."""
    if len(payload) > limit:
        raise InvalidInputError(f"it is {len(payload)} bytes long, and the limit is {limit}")
    try:
        fields = json.loads(payload.decode())
    except UnicodeError:
        raise InvalidInputError("it is not UTF-8 text") from None
    # Deep nesting ends in a RecursionError, which is a RuntimeError, or on MicroPython in a MemoryError.
    except (ValueError, RuntimeError, MemoryError):
        raise InvalidInputError("it is not JSON") from None
    if not isinstance(fields, dict):
        raise InvalidInputError("it is not a JSON object")
    return fields
