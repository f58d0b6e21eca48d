"""The values and tables inside a cue: its media, its lights, and its messages to other devices."""

import ipaddress
import json
import math
import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, StrictStr, field_validator

from props import protocol, signals
from props.errors import quoted, suggestion
from props.gamefile.fields import ANY_CASE, ONE_OR_MORE, NodeId, Table

SOUNDS = (
    "bell", "chime", "creak", "drone", "fanfare", "heartbeat",
    "horn", "knock", "latch", "scream", "sting", "thunder",
)  # fmt: skip
"""What the speaker page synthesises."""
SOUND_FILES = {
    ".mp3": "audio/mpeg",
    ".wav": "audio/wav",
    ".ogg": "audio/ogg",
    ".m4a": "audio/mp4",
    ".flac": "audio/flac",
}
PICTURE_FILES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
VIDEO_FILES = {".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/mp4", ".webm": "video/webm"}
MEDIA_FILES = SOUND_FILES | PICTURE_FILES | VIDEO_FILES
LONGEST_TOPIC = 200
DMX_CHANNELS = 512
DMX_PORTS = {"artnet": 6454, "sacn": 5568}

_LEAVES = "|".join((*protocol.NODE_WRITES, *protocol.NODE_READS))
# Under any prefix, since another game may share the broker.
_HUBS_OWN = re.compile(
    rf"({protocol.DEFAULT_PREFIX}|homeassistant)(/.*)?|.+/nodes/[^/]+/({_LEAVES})|.+/hub/status"
)


def _file_of(kind: str, suffixes: Mapping[str, str]) -> Callable[[str], str]:
    def check(text: str) -> str:
        path = PurePosixPath(text.strip().replace("\\", "/"))
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"{quoted(text)} is no {kind} file. Use one of: {', '.join(suffixes)}.")
        if path.is_absolute() or ".." in path.parts or ":" in text or not text.isprintable():
            raise ValueError(
                f"{quoted(text)} is not in the game file's folder. "
                f"Copy it there, and write {quoted(path.name)}."
            )
        return str(path)

    return check


def _sound(text: str) -> str:
    if (name := text.strip().lower()) in SOUNDS:
        return name
    if not PurePosixPath(name).suffix:
        raise ValueError(f"there is no sound {quoted(text)}. {suggestion(name, SOUNDS)}")
    return _file_of("sound", SOUND_FILES)(text)


def _colour(text: str) -> str:
    if text not in signals.COLOURS and not re.fullmatch("#[0-9a-f]{6}", text):
        hint = 'Write six digits, as in "#ff8000".' if "#" in text else suggestion(text, signals.COLOURS)
        raise ValueError(f"there is no colour {quoted(text)}. {hint}")
    return text


def _pattern(text: str) -> str:
    if text not in signals.PATTERNS:
        raise ValueError(f"there is no pattern {quoted(text)}. {suggestion(text, signals.PATTERNS)}")
    return text


def check_topic(text: str) -> str:
    """Return a topic on which a cue may publish. Raises ValueError for any other."""
    if not text or text != text.strip() or not text.isprintable():
        raise ValueError(f'{quoted(text)} is no topic. Write one such as "wled/hall/api".')
    if "+" in text or "#" in text or text.startswith("$"):
        raise ValueError("nothing can be published with +, # or a leading $ in its topic. Name one topic.")
    if _HUBS_OWN.fullmatch(text):
        raise ValueError(
            f'{quoted(text)} is one of the hub\'s own topics. Use another, such as "cues/scream".'
        )
    return text


def _payload(value: object) -> str:
    """Text goes as it is, and anything else as JSON."""
    try:
        text = value if isinstance(value, str) else json.dumps(value, allow_nan=False, ensure_ascii=False)
        size = len(text.encode())
    except (TypeError, ValueError):
        raise ValueError("JSON cannot hold this. Put any date, time, inf or nan in quotes.") from None
    if size > protocol.MAX_PAYLOAD:
        raise ValueError(
            f"this is {size:,} bytes long, and the limit is {protocol.MAX_PAYLOAD:,}. Shorten it."
        )
    return text


def _device(text: str) -> str:
    """Check a device's address. A name is refused, since a look-up with no internet can stall cues."""
    host, colon, port = text.strip().lower().replace("localhost", "127.0.0.1").partition(":")
    try:
        address = ipaddress.IPv4Address(host)
    except ValueError:
        raise ValueError(
            f'{quoted(text)} is no IP address. Write the device\'s, such as "192.168.1.50".'
        ) from None
    if address.is_unspecified or address.is_reserved:
        raise ValueError(f"{quoted(text)} is no one device. Write the device's own address.")
    if colon and not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 65536):
        raise ValueError(f"{quoted(port)} is no port. Write a number from 1 to 65535 after the colon.")
    return f"{address}:{int(port)}" if colon else str(address)


def _device_with_port(text: str) -> str:
    if ":" not in (device := _device(text)):
        raise ValueError(f'add the port on which the program listens for OSC, as in "{device}:53000".')
    return device


def _osc_address(text: str) -> str:
    if not re.fullmatch(r"/[!-~]*", text) or "#" in text:
        raise ValueError(
            f'{quoted(text)} is no OSC address. Write one such as "/cue/1/start", with no spaces.'
        )
    return text


def _osc_argument(value: object) -> object:
    if isinstance(value, str) and len(value) <= 200 and value.isprintable():
        return value
    if isinstance(value, int | float) and abs(value) < 2**31 and not math.isnan(value):
        return value
    raise ValueError("an OSC argument is a line of up to 200 characters, a number, or true or false.")


def _one_or_more(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _channels(value: object) -> object:
    for key in value if isinstance(value, Mapping) else ():
        found = re.fullmatch("([0-9]{1,3})(?:-([0-9]{1,3}))?", str(key))
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= DMX_CHANNELS:
            raise ValueError(f"{quoted(key)} is no channel. Write one from 1 to 512, or a range such as 1-4.")
    return value


Sound = Annotated[StrictStr, Field(max_length=200), AfterValidator(_sound)]
Picture = Annotated[StrictStr, Field(max_length=200), AfterValidator(_file_of("picture", PICTURE_FILES))]
Video = Annotated[StrictStr, Field(max_length=200), AfterValidator(_file_of("video", VIDEO_FILES))]
Topic = Annotated[StrictStr, Field(max_length=LONGEST_TOPIC), AfterValidator(check_topic)]
Payload = Annotated[str, BeforeValidator(_payload)]
Levels = Annotated[Mapping[str, Annotated[StrictInt, Field(ge=0, le=255)]], BeforeValidator(_channels)]


class Light(Table):
    """A show on the nodes' LEDs."""

    colour: Annotated[StrictStr, ANY_CASE, AfterValidator(_colour)] = Field(
        description='Such as red, amber, dark or "#ff8000".'
    )
    pattern: Annotated[StrictStr, ANY_CASE, AfterValidator(_pattern)] = Field(
        "steady", description="steady, blink, strobe, heartbeat, flicker or lightning."
    )
    seconds: Annotated[float, Field(strict=True, gt=0, le=signals.LONGEST_SHOW_S)] = 3
    nodes: Annotated[tuple[NodeId, ...], Field(max_length=2000), ONE_OR_MORE] = Field(
        (), description="In the order in which they light. With none, every node."
    )
    step_s: Annotated[float, Field(strict=True, ge=0, le=60)] = Field(
        0, title="Step", description="Seconds from one node to the next."
    )

    def show(self) -> dict[str, Any]:
        return signals.cue_show(self.colour, self.pattern, self.seconds)


class Message(Table):
    """An MQTT message."""

    topic: Topic
    payload: Payload = ""
    on_help: Payload | None = Field(
        None, title="At a call for help", description="The payload that gives steady white light."
    )


class OscCommand(Table):
    address: Annotated[StrictStr, Field(max_length=200), AfterValidator(_osc_address)] = Field(
        description="Such as /cue/1/start."
    )
    args: Annotated[
        tuple[Annotated[Any, AfterValidator(_osc_argument)], ...],
        Field(max_length=16),
        BeforeValidator(_one_or_more),
    ] = Field((), title="Arguments")


class Osc(OscCommand):
    """An OSC message, over UDP."""

    to: Annotated[StrictStr, AfterValidator(_device_with_port)] = Field(
        description="An IP address and a port, such as 192.168.1.20:53000."
    )
    on_help: OscCommand | None = Field(
        None, title="At a call for help", description="The message that stops this program."
    )

    @field_validator("on_help", mode="before")
    @classmethod
    def _address_alone(cls, value: object) -> object:
        return {"address": value} if isinstance(value, str) else value


class Dmx(Table):
    """Levels for some channels of one DMX universe."""

    to: Annotated[StrictStr, AfterValidator(_device)] = Field(description="The DMX node's IP address.")
    protocol: Annotated[Literal["artnet", "sacn"], ANY_CASE] = "artnet"
    universe: Annotated[StrictInt, Field(ge=0, le=63999)] | None = Field(
        None, description="If left out, the first: 0 in Art-Net, and 1 in sACN."
    )
    channels: Levels = Field({}, description="Each channel's level, from 0 to 255: { 1 = 255, 2-4 = 0 }.")
    seconds: Annotated[float, Field(strict=True, gt=0, le=86_400)] | None = Field(
        None, description="After this the channels go back to what they were. If left out, they stay."
    )
    on_help: Levels | None = Field(
        None, title="At a call for help", description="The levels for white light. All others go to 0."
    )

    @field_validator("protocol", mode="before")
    @classmethod
    def _any_spelling(cls, value: object) -> object:
        spelled = re.sub(r"[-. ]", "", value.lower()) if isinstance(value, str) else None
        return {"artnet": "artnet", "e131": "sacn"}.get(spelled or "", value)

    @property
    def output(self) -> tuple[str, str, int, int]:
        """The protocol, host, port and universe. Cues with the same share their 512 channels."""
        host, _, port = self.to.partition(":")
        universe = int(self.protocol == "sacn") if self.universe is None else self.universe
        return self.protocol, host, int(port or DMX_PORTS[self.protocol]), universe


def by_channel(levels: Mapping[str, int]) -> dict[int, int]:
    """Return each channel's level, with the ranges spelled out."""
    ends = ((key.split("-"), level) for key, level in levels.items())
    return {channel: level for end, level in ends for channel in range(int(end[0]), int(end[-1]) + 1)}
