"""Cues: sound, pictures, light and messages that the game file ties to what happens."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, StrictStr, ValidationInfo, model_validator

from props.errors import quoted, suggestion
from props.gamefile.codes import codes, lists_its_codes
from props.gamefile.cue_parts import (
    SOUNDS,
    Dmx,
    Light,
    Message,
    Osc,
    Payload,
    Picture,
    Sound,
    Topic,
    Video,
)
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
    refers_to,
)

if TYPE_CHECKING:
    from props.gamefile.base import GameFile

__all__ = ["SOUNDS", "Cue", "Light", "Payload", "Topic", "problems"]

MOST_MESSAGES = 20
MOST_UNIVERSES = 32
TRIGGERS = ("verdict", "alert", "clock_s", "left_s", "puzzle")
EFFECTS = ("sound", "music", "picture", "video", "light", "mqtt", "osc", "dmx", "then", "stops")


def _tables(value: object) -> object:
    return [value] if isinstance(value, Mapping | str) else value


Codes = Annotated[tuple[Annotated[StrictStr, ANY_CASE], ...], Field(max_length=100), ONE_OR_MORE]
CueIds = Annotated[tuple[Annotated[StrictStr, refers_to("cues")], ...], Field(max_length=100), ONE_OR_MORE]
PuzzleId = Annotated[StrictStr, refers_to("puzzles")]
_SEVERAL = BeforeValidator(_tables)


class Cue(Table):
    """One entry of `[cues]`. With none of `TRIGGERS`, it is fired only by hand or by another cue."""

    name: Name | None = None

    verdict: Codes = Field((), title="On the verdict", description="A code, such as killed.")
    node: Annotated[tuple[NodeId, ...], Field(max_length=2000), ONE_OR_MORE] = Field(
        (), title="Only at the node"
    )
    door: Annotated[tuple[DoorId, ...], Field(max_length=2000), ONE_OR_MORE] = Field(
        (), title="Only at the door"
    )
    player: Annotated[tuple[PlayerId, ...], Field(max_length=2000), ONE_OR_MORE] = Field((), title="Only for")
    alert: Codes = Field((), title="On the alert", description="A code, such as propped.")
    puzzle: Annotated[tuple[PuzzleId, ...], Field(max_length=2000), ONE_OR_MORE] = Field(
        (), title="On solving"
    )
    clock_s: Seconds | None = Field(None, title="At the time", description="Seconds on the play clock.")
    left_s: Seconds | None = Field(None, title="With time left", description="Seconds before the time is up.")
    first_only: StrictBool = Field(False, title="Only the first time in a round")
    delay_s: Seconds = Field(0, title="Delay", description="Seconds to wait before it does anything.")

    sound: Sound | None = Field(None, description="Such as bell or scream, or a file beside the game file.")
    music: Sound | None = Field(
        None, description="Like a sound, but it loops until it is stopped or replaced."
    )
    picture: Picture | None = Field(None, description="A file beside the game file, to fill the screens.")
    video: Video | None = Field(None, description="An MP4 or WebM file beside the game file.")
    loop: StrictBool = Field(False, title="Loop the video")
    hold_s: Annotated[float, Field(strict=True, gt=0, le=86_400)] | None = Field(
        None, title="Lasts", description="Seconds after which its music, picture or video ends."
    )
    fade_s: Annotated[float, Field(strict=True, ge=0, le=600)] = Field(
        0, title="Fade", description="Seconds in which its music, picture, video and DMX come and go."
    )
    volume: Annotated[float, Field(strict=True, gt=0, le=1)] = Field(1, description="Over 0, up to 1.")
    speaker: Annotated[tuple[Annotated[Id, ANY_CASE], ...], Field(max_length=20), ONE_OR_MORE] = Field(
        (), description="Only the speakers and screens that are set to this name play it."
    )
    light: Light | None = Field(None, title="Light on the nodes")
    mqtt: Annotated[tuple[Message, ...], Field(max_length=MOST_MESSAGES), _SEVERAL] = Field((), title="MQTT")
    osc: Annotated[tuple[Osc, ...], Field(max_length=MOST_MESSAGES), _SEVERAL] = Field((), title="OSC")
    dmx: Annotated[tuple[Dmx, ...], Field(max_length=MOST_MESSAGES), _SEVERAL] = Field((), title="DMX")
    stops: CueIds = Field((), description="Cues to end, with the rest of their sequences.")
    then: CueIds = Field((), title="Then fire", description="Each of these follows after its own delay.")

    @property
    def files(self) -> dict[str, str]:
        """The organiser's own files by their key, each as a path from the game file's folder."""
        named = {key: getattr(self, key) for key in ("sound", "music", "picture", "video")}
        return {key: name for key, name in named.items() if name and name not in SOUNDS}

    @model_validator(mode="after")
    def _does_something(self, info: ValidationInfo) -> Self:
        # With no context, the file is being read again without its faulty keys, to find further faults.
        if info.context is not None and not any(getattr(self, key) for key in EFFECTS):
            raise ValueError(f"this cue does nothing. Add one of: {', '.join(EFFECTS)}.")
        return self


def problems(game: "GameFile") -> Iterator[Problem]:
    """Yield what is wrong with the cues, beyond the shape of each."""
    for cue_id, cue in game.cues.items():
        for key, fault in _faults(cue, game.rules):
            yield ("cues", cue_id, key), fault
    yield from _dmx_problems(game.cues)
    try:
        TopologicalSorter({cue_id: cue.then for cue_id, cue in game.cues.items()}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield (
            ("cues", circle[0], "then"),
            f"this never ends: {', then '.join(circle[:8])}. Take one step out.",
        )


def _dmx_problems(cues: Mapping[str, Cue]) -> Iterator[Problem]:
    firsts: dict[object, str] = {}
    has_help = {dmx.output for cue in cues.values() for dmx in cue.dmx if dmx.on_help is not None}
    for cue_id, cue in cues.items():
        for dmx in cue.dmx:
            keys, universe = ("cues", cue_id, "dmx"), dmx.output[-1]
            if universe not in (range(1, 64000) if dmx.protocol == "sacn" else range(32768)):
                yield keys, f"there is no universe {universe}. Art-Net has 0 to 32767, and sACN 1 to 63999."
            if dmx.output in firsts:
                continue
            firsts[dmx.output] = cue_id
            if len(firsts) == MOST_UNIVERSES + 1:
                yield keys, f"the cues use over {MOST_UNIVERSES} universes, which is the limit. Use fewer."
            if dmx.output not in has_help:
                yield (
                    keys,
                    "a call for help would leave these lights dark. Add the levels for white light, such as "
                    "on_help = { 1-4 = 255 }. If this universe has no lights, write on_help = {}.",
                )


def _faults(cue: Cue, rules: str) -> Iterator[tuple[str, str]]:
    yield from (("verdict", fault) for fault in _unknown(cue.verdict, rules, "verdicts"))
    yield from (("alert", fault) for fault in _unknown(cue.alert, rules, "alerts"))
    written = cue.model_fields_set
    triggers = [key for key in TRIGGERS if key in written]
    for trigger in triggers[1:]:
        yield trigger, f'this cue already has "{triggers[0]}". Make a cue for each.'
    if cue.picture and cue.video:
        yield "video", 'this cue already has a "picture". Make a cue for each.'
    if cue.loop and "video" not in written:
        yield "loop", 'this loops a video, and the cue has none. To loop a sound, write it as "music".'
    if cue.hold_s and not written & {"music", "picture", "video"}:
        yield "hold_s", "this ends music, a picture or a video, and the cue has none. Take it out."
    for key in ("node", "door", "player"):
        if key in written and "verdict" not in written:
            yield key, 'this narrows a verdict, and the cue has none. Add verdict = "…", or take this out.'


def _unknown(named: tuple[str, ...], rules: str, kind: Literal["verdicts", "alerts"]) -> Iterator[str]:
    known = codes(rules, kind)
    for code in named:
        if code == "help":
            yield 'a call for help silences every cue. To act then, give an mqtt, osc or dmx an "on_help".'
        elif code in known:
            continue
        elif code in codes(rules, "alerts"):
            yield f'{quoted(code)} is an alert. Write alert = "{code}".'
        elif code in codes(rules, "verdicts"):
            yield f'{quoted(code)} is a verdict. Write verdict = "{code}".'
        elif lists_its_codes(rules):
            yield f"there is no {kind[:-1]} {quoted(code)} that a cue can follow. {suggestion(code, known)}"
