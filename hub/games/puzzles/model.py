"""What a Puzzles game file holds: props, puzzles, outputs and the look of the room's screen."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictInt, StrictStr

from props.errors import quoted
from props.gamefile.base import GameFile, Node, Player, Tagged, spoken
from props.gamefile.cue_parts import Payload, Topic
from props.gamefile.fields import (
    ANY_CASE,
    ONE_OR_MORE,
    Declared,
    Id,
    Name,
    NodeId,
    Problem,
    Seconds,
    Table,
    Text,
    refers_to,
)

TEAM = "team"
"""The one player of a file that lists none. The team's phones and the room's tablet sign in as it."""

MOST_ON_A_NODE = 32
PICTURES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}

Kind = Literal["place", "switches", "sequence", "collect", "code", "manual"]
KEYS_OF_KIND: dict[str, dict[str, str | None]] = {
    "place": {"put": 'put = { north = "sun" }, for the sun on the node north'},
    "switches": {"open": "open = { chest = true }, for an open switch at the node chest"},
    "sequence": {"steps": 'steps = [{ node = "altar", prop = "sun" }, { node = "chest" }]', "within_s": None},
    "collect": {"node": 'node = "urn"', "props": 'props = ["coin-1", "coin-2"]', "count": None},
    "code": {"answers": 'answers = ["1886"]'},
    "manual": {},
}
"""The keys of each kind of puzzle. A required key has an example, and an optional one has None."""


def plain_answer(text: str) -> str:
    """Return an answer as it is compared: without letter case, spaces or Unicode compatibility forms."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(unicodedata.normalize("NFKC", folded).split())


def without_article(name: str) -> str:
    """Return a name without its leading "the", "a" or "an"."""
    return re.sub(r"^(the|an?) (?=.)", "", name, flags=re.IGNORECASE)


def _number_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("one of these is empty. Fill it in, or take it out.")
    return text


def _once_each(ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ids))


def _colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-f]{6}", text):
        raise ValueError(f'{quoted(text)} is no colour. Write # and six hex digits, as in "#ff8000".')
    return text


def _picture(text: str) -> str:
    path = PurePosixPath(text.replace("\\", "/"))
    if path.suffix.lower() not in PICTURES:
        raise ValueError(f"{quoted(text)} is no picture. Use one of: {', '.join(PICTURES)}.")
    if path.is_absolute() or ".." in path.parts or ":" in text:
        raise ValueError(
            f"{quoted(text)} is not in the game file's folder. Copy it there, and write {quoted(path.name)}."
        )
    return str(path)


PropId = Annotated[StrictStr, refers_to("props")]
PuzzleId = Annotated[StrictStr, refers_to("puzzles")]
PropIds = Annotated[tuple[PropId, ...], Field(max_length=200), ONE_OR_MORE, AfterValidator(_once_each)]
PuzzleIds = Annotated[tuple[PuzzleId, ...], Field(max_length=2000), ONE_OR_MORE, AfterValidator(_once_each)]
Answer = Annotated[Name, BeforeValidator(_number_as_text)]
Colour = Annotated[StrictStr, ANY_CASE, AfterValidator(_colour)]


class Station(Node):
    role: Annotated[Literal["station"], ANY_CASE] = Field("station", title="Role")
    at: Name | None = Field(None, title="Where it is", description="Such as “under the altar cloth”.")


class Prop(Tagged):
    name: Name | None = Field(None, title="Name", description="Such as “the sun idol”.")
    home: Name | None = Field(
        None, title="Where it starts", description="Where it goes between teams. It is on the reset list."
    )


class Step(Table):
    node: NodeId = Field(title="Node")
    prop: PropId | None = Field(None, title="Prop")


class Puzzle(Table):
    name: Name | None = Field(None, title="Name", description="Players see the name of an open code puzzle.")
    kind: Annotated[Kind, ANY_CASE] = Field(title="Kind")

    put: Mapping[NodeId, PropIds] = Field(
        {}, title="What lies where", description="The props that must lie on each node at one time."
    )
    open: Mapping[NodeId, StrictBool] = Field(
        {},
        title="Switches",
        description="Tick a switch that must be open, and leave one that must be closed.",
    )
    steps: tuple[Step, ...] = Field(
        (), max_length=100, title="Steps", description="In order. A step with no prop is the node's button."
    )
    within_s: Annotated[Seconds, Field(gt=0)] | None = Field(
        None, title="Seconds between steps", description="After a longer gap, it begins again."
    )
    node: NodeId | None = Field(None, title="Node", description="Where the props are tapped.")
    props: PropIds = Field((), title="Props", description="The props that count.")
    count: Annotated[StrictInt, Field(ge=1, le=2000)] | None = Field(
        None, title="How many", description="How many of them are enough. With none, all."
    )
    answers: Annotated[tuple[Answer, ...], ONE_OR_MORE] = Field(
        (), max_length=100, title="Answers", description="Any one will do. Case and spaces are ignored."
    )

    after: PuzzleIds = Field((), title="Opens after", description="The puzzles to solve first.")
    optional: StrictBool = Field(False, title="Optional", description="The team can win without it.")
    hints: Annotated[tuple[Annotated[Text, AfterValidator(_not_blank)], ...], ONE_OR_MORE] = Field(
        (), max_length=50, title="Hints", description="In order, from a nudge to the solution."
    )
    clue: Text = Field("", title="Clue", description="It is printed on a card, for you to hide in the room.")
    reset: Name | None = Field(
        None, title="To reset it", description="What to do by hand between teams. It is on the reset list."
    )

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        """The nodes that it uses."""
        steps = (step.node for step in self.steps)
        return _once_each((*self.put, *self.open, *steps, *filter(None, [self.node])))

    @cached_property
    def props_used(self) -> tuple[str, ...]:
        placed = (prop for props in self.put.values() for prop in props)
        return _once_each((*placed, *(step.prop for step in self.steps if step.prop), *self.props))

    @cached_property
    def goal(self) -> int:
        """The progress at which a sequence or a collection is solved. For other kinds it is 0."""
        return len(self.steps) or self.count or len(self.props)

    @cached_property
    def events(self) -> tuple[tuple[str, str | None], ...]:
        """A sequence's steps, each as its node and its prop."""
        return tuple((step.node, step.prop) for step in self.steps)


class Device(Table):
    topic: Topic = Field(title="Topic", description="The device's own, such as “zigbee2mqtt/lamp/set”.")
    on: Payload = Field("ON", title="Message for on")
    off: Payload = Field("OFF", title="Message for off")


def _topic_alone(value: object) -> object:
    return {"topic": value} if isinstance(value, str) else value


class Output(Table):
    name: Name | None = Field(None, title="Name", description="Such as “the chest's latch”.")
    from_: PuzzleId | None = Field(
        None, alias="from", title="On from", description="It comes on when this puzzle is solved."
    )
    until: PuzzleId | None = Field(
        None, title="On until", description="It goes off when this puzzle is solved, or the round is over."
    )
    node: NodeId | None = Field(
        None,
        title="Relay of",
        description="For a lamp, a magnet or a box's latch. Never for a door that people pass through.",
    )
    mqtt: Annotated[Device, BeforeValidator(_topic_alone)] | None = Field(
        None, title="MQTT device", description="A smart plug or a lamp that takes MQTT messages."
    )


class Screen(Table):
    picture: Annotated[Name, AfterValidator(_picture)] | None = Field(
        None,
        title="Picture",
        description="A JPEG, PNG or WebP in the game file's folder, to fill the screen.",
    )
    background: Colour = Field("#0c1014", title="Background colour")
    ink: Colour = Field("#f4ecd8", title="Text colour")
    accent: Colour = Field("#e8b54a", title="Accent colour")
    intro: Text = Field("", title="Before the start", description="The story so far.")
    won: Text = Field("You did it!", title="After a win")
    lost: Text = Field("Time is up.", title="After a loss")


class Room(GameFile):
    SECTIONS: ClassVar[tuple[str, ...]] = ("props", "players", "puzzles", "nodes", "outputs", "cues")

    rules: Annotated[Literal["puzzles"], ANY_CASE]
    limit_s: Annotated[Seconds, Field(gt=0)] | None = Field(
        None, title="Time limit, in seconds", description="An hour is 3600. With none, the clock counts up."
    )
    overtime: StrictBool = Field(False, title="Overtime", description="Play goes on past the limit.")
    hint_penalty_s: Seconds = Field(
        0, title="Seconds a hint costs", description="Added to the score. The countdown is not touched."
    )
    hints_on_request: StrictBool = Field(
        False, title="Hints on request", description="A team that asks gets the next hint without waiting."
    )
    screen: Screen = Field(Screen(), title="The room's screen")
    nodes: Mapping[Id, Station] = Field(
        {}, title="Nodes", description="Each is a reader in the room, with any button, switch and relay."
    )
    props: Mapping[Id, Prop] = Field(
        {}, title="Props", description="The things that wear tags, for the team to find, place and tap."
    )
    puzzles: Mapping[Id, Puzzle] = Field({}, title="Puzzles")
    outputs: Mapping[Id, Output] = Field(
        {},
        title="Outputs",
        description="For lamps, magnets and latches. Never lock a door that people pass through.",
    )

    def model_post_init(self, context: Any, /) -> None:
        if not self.players:
            self._imply("players", {TEAM: Player(name="The team")})
            self.model_fields_set.discard("players")
        super().model_post_init(context)

    def name_of(self, thing_id: str, section: str | None = None) -> str:
        """Return a name for the middle of a sentence, where "The sun idol" is "the sun idol"."""
        name = super().name_of(thing_id, section)
        is_thing = any(
            thing_id in getattr(self, it) for it in ("props", "nodes", "outputs") if section in (None, it)
        )
        return f"the {name[4:]}" if is_thing and name.startswith("The ") else name

    def title_of(self, puzzle: str) -> str:
        """Return a puzzle's name as a heading."""
        return self.puzzles[puzzle].name or spoken(puzzle).capitalize()

    @cached_property
    def required(self) -> frozenset[str]:
        return frozenset(name for name, puzzle in self.puzzles.items() if not puzzle.optional)

    @cached_property
    def followers(self) -> dict[str, list[str]]:
        """For each puzzle, those that have it in their `after`."""
        return _grouped((first, name) for name, puzzle in self.puzzles.items() for first in puzzle.after)

    @cached_property
    def puzzles_at(self) -> dict[str, list[str]]:
        """For each node, the puzzles that use it."""
        return _grouped((node, name) for name, puzzle in self.puzzles.items() for node in puzzle.nodes)

    @cached_property
    def relays(self) -> dict[str, list[str]]:
        """For each node, the outputs that go to its relay."""
        return _grouped((output.node, name) for name, output in self.outputs.items())

    @cached_property
    def outputs_of(self) -> dict[str, list[str]]:
        """For each puzzle, the outputs that it switches."""
        return _grouped((end, name) for name, out in self.outputs.items() for end in (out.from_, out.until))

    @cached_property
    def pedestals(self) -> frozenset[str]:
        """The nodes that props are left lying on."""
        return frozenset(node for puzzle in self.puzzles.values() for node in puzzle.put)

    def problems(self, declared: Declared) -> Iterator[Problem]:
        for name, puzzle in self.puzzles.items():
            yield from ((("puzzles", name, key), fault) for key, fault in _key_faults(puzzle))
        topics: dict[str, str] = {}
        for name, output in self.outputs.items():
            if not (output.from_ or output.until):
                yield (
                    ("outputs", name),
                    'nothing switches it. Add from = "…" or until = "…", naming a puzzle.',
                )
            if output.mqtt and (first := topics.setdefault(output.mqtt.topic, name)) != name:
                yield ("outputs", name, "mqtt"), f"outputs.{first} has this topic too. Give each its own."
        for prop in self.props.keys() & self.players.keys():
            yield ("props", prop), f"the player {quoted(prop)} has this id. Give the prop another."
        yield from super().problems(declared)

    def _in_print_order(self) -> Iterator[tuple[str, str, Tagged]]:
        for prop_id, prop in self.props.items():
            yield "props", prop_id, prop
        if "players" in self.model_fields_set:
            yield from super()._in_print_order()

    def _unnamed(self, section: str, thing_id: str) -> str:
        is_numbered = spoken(thing_id).split()[-1].isdigit()
        return spoken(thing_id) if is_numbered else super()._unnamed(section, thing_id)


def _grouped(pairs: Iterator[tuple[str | None, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in pairs:
        if key is not None:
            groups.setdefault(key, []).append(value)
    return groups


def _key_faults(puzzle: Puzzle) -> Iterator[tuple[str, str]]:
    for kind, keys in KEYS_OF_KIND.items():
        for key, example in keys.items():
            if kind != puzzle.kind and getattr(puzzle, key):
                yield key, f'this is for kind = "{kind}". Take it out, or change the kind.'
            elif kind == puzzle.kind and example and not getattr(puzzle, key):
                yield key, f"a {kind} puzzle needs this. Add one such as {example}."
    for node, props in puzzle.put.items():
        if not props:
            yield "put", f"no prop is named for {quoted(node)}. Name one, or take the node out."
        elif len(props) > MOST_ON_A_NODE:
            yield "put", f"at most {MOST_ON_A_NODE} props can lie on {quoted(node)}. Use another node too."
