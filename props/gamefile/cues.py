"""Cues: sound, light and MQTT messages that the game file ties to what happens."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    StrictStr,
    ValidationInfo,
    model_validator,
)

from props import protocol, signals
from props.errors import quoted, suggestion
from props.gamefile.codes import codes, lists_its_codes
from props.gamefile.fields import (
    ANY_CASE,
    ONE_OR_MORE,
    DoorId,
    Id,
    Name,
    NodeId,
    PlayerId,
    Problem,
    Seconds,
    Table,
)

if TYPE_CHECKING:
    from props.gamefile.base import GameFile

SOUNDS = (
    "bell",
    "chime",
    "creak",
    "drone",
    "fanfare",
    "heartbeat",
    "horn",
    "knock",
    "latch",
    "scream",
    "sting",
    "thunder",
)
"""What the speaker page synthesises."""
SOUND_FILES = {
    ".mp3": "audio/mpeg",
    ".wav": "audio/wav",
    ".ogg": "audio/ogg",
    ".m4a": "audio/mp4",
    ".flac": "audio/flac",
}
LONGEST_TOPIC = 200
MOST_MESSAGES = 20

_LEAVES = "|".join((*protocol.NODE_WRITES, *protocol.NODE_READS))
# Under any prefix, since another game may share the broker.
_HUBS_OWN = re.compile(
    rf"({protocol.DEFAULT_PREFIX}|homeassistant)(/.*)?|.+/nodes/[^/]+/({_LEAVES})|.+/hub/status"
)


def _sound(text: str) -> str:
    if (name := text.strip().lower()) in SOUNDS:
        return name
    path = PurePosixPath(text.strip().replace("\\", "/"))
    if not path.suffix:
        raise ValueError(f"there is no sound {quoted(text)}. {suggestion(name, SOUNDS)}")
    if path.suffix.lower() not in SOUND_FILES:
        raise ValueError(f"{quoted(text)} is no sound file. Use one of: {', '.join(SOUND_FILES)}.")
    if path.is_absolute() or ".." in path.parts or ":" in text or not text.isprintable():
        raise ValueError(
            f"{quoted(text)} is not in the game file's folder. Copy it there, and write {quoted(path.name)}."
        )
    return str(path)


def _colour(text: str) -> str:
    if text not in signals.COLOURS and not re.fullmatch("#[0-9a-f]{6}", text):
        hint = 'Write six digits, as in "#ff8000".' if "#" in text else suggestion(text, signals.COLOURS)
        raise ValueError(f"there is no colour {quoted(text)}. {hint}")
    return text


def _pattern(text: str) -> str:
    if text not in signals.PATTERNS:
        raise ValueError(f"there is no pattern {quoted(text)}. {suggestion(text, signals.PATTERNS)}")
    return text


def _topic(text: str) -> str:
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


def _tables(value: object) -> object:
    return [value] if isinstance(value, Mapping | str) else value


Code = Annotated[StrictStr, ANY_CASE]
Payload = Annotated[str, BeforeValidator(_payload)]


class Light(Table):
    colour: Annotated[StrictStr, ANY_CASE, AfterValidator(_colour)]
    pattern: Annotated[StrictStr, ANY_CASE, AfterValidator(_pattern)] = "steady"
    seconds: Annotated[float, Field(strict=True, gt=0, le=signals.LONGEST_SHOW_S)] = 3
    nodes: Annotated[tuple[NodeId, ...], Field(max_length=2000), ONE_OR_MORE] = ()
    """With none, every node."""
    step_s: Annotated[float, Field(strict=True, ge=0, le=60)] = 0
    """How long after one node the next begins."""

    def show(self) -> dict[str, Any]:
        return signals.cue_show(self.colour, self.pattern, self.seconds)


class Message(Table):
    topic: Annotated[StrictStr, Field(max_length=LONGEST_TOPIC), AfterValidator(_topic)]
    payload: Payload = ""
    on_help: Payload | None = None
    """What stops the device, which the hub cannot know."""


class Cue(Table):
    """One entry of `[cues]`. With no verdict, alert or time, it is fired only by hand."""

    name: Name | None = None

    verdict: Annotated[tuple[Code, ...], Field(max_length=100), ONE_OR_MORE] = ()
    node: Annotated[tuple[NodeId, ...], Field(max_length=2000), ONE_OR_MORE] = ()
    door: Annotated[tuple[DoorId, ...], Field(max_length=2000), ONE_OR_MORE] = ()
    player: Annotated[tuple[PlayerId, ...], Field(max_length=2000), ONE_OR_MORE] = ()
    alert: Annotated[tuple[Code, ...], Field(max_length=100), ONE_OR_MORE] = ()
    clock_s: Seconds | None = None
    first_only: StrictBool = False

    sound: Annotated[StrictStr, Field(max_length=200), AfterValidator(_sound)] | None = None
    volume: Annotated[float, Field(strict=True, gt=0, le=1)] = 1
    speaker: Annotated[tuple[Annotated[Id, ANY_CASE], ...], Field(max_length=20), ONE_OR_MORE] = ()
    light: Light | None = None
    mqtt: Annotated[tuple[Message, ...], Field(max_length=MOST_MESSAGES), BeforeValidator(_tables)] = ()

    @property
    def sound_file(self) -> str | None:
        """The organiser's own sound, as a path from the game file's folder."""
        return None if self.sound in SOUNDS else self.sound

    @model_validator(mode="after")
    def _does_something(self, info: ValidationInfo) -> Self:
        # With no context, the file is being read again without its faulty keys, to find further faults.
        if info.context is not None and not (self.sound or self.light or self.mqtt):
            raise ValueError('this cue does nothing. Add a "sound", a "light" or an "mqtt".')
        return self


def problems(game: "GameFile") -> Iterator[Problem]:
    """What is wrong with the cues, beyond the shape of each."""
    for cue_id, cue in game.cues.items():
        for key, fault in _faults(cue, game.rules):
            yield ("cues", cue_id, key), fault


def _faults(cue: Cue, rules: str) -> Iterator[tuple[str, str]]:
    yield from (("verdict", fault) for fault in _unknown(cue.verdict, rules, "verdicts"))
    yield from (("alert", fault) for fault in _unknown(cue.alert, rules, "alerts"))
    written = cue.model_fields_set
    triggers = [key for key in ("verdict", "alert", "clock_s") if key in written]
    for trigger in triggers[1:]:
        yield trigger, f'this cue already has "{triggers[0]}". Make a cue for each.'
    for key in ("node", "door", "player"):
        if key in written and "verdict" not in written:
            yield key, 'this narrows a verdict, and the cue has none. Add verdict = "…", or take this out.'


def _unknown(named: tuple[str, ...], rules: str, kind: Literal["verdicts", "alerts"]) -> Iterator[str]:
    known = codes(rules, kind)
    for code in named:
        if code == "help":
            yield 'a call for help silences every cue. To send a message then, give an mqtt an "on_help".'
        elif code in known:
            continue
        elif code in codes(rules, "alerts"):
            yield f'{quoted(code)} is an alert. Write alert = "{code}".'
        elif code in codes(rules, "verdicts"):
            yield f'{quoted(code)} is a verdict. Write verdict = "{code}".'
        elif lists_its_codes(rules):
            yield f"there is no {kind[:-1]} {quoted(code)} that a cue can follow. {suggestion(code, known)}"
