"""What the file of every game has: a title, nodes, players, safety lines and cues."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar

from pydantic import Field, StrictInt

from props.gamefile import cues as cue_sheet
from props.gamefile.cues import Cue
from props.gamefile.fields import Declared, Document, Id, Name, Problem, Table, Tags, Verbatim

FORMAT = 1


class Node(Table):
    role: str
    at: str | None = None
    name: Name | None = None


class Tagged(Table):
    """Something that can wear RFID tags."""

    tags: Tags = ()


class Player(Tagged):
    name: Name = ""


class Safety(Table):
    stop_word: Name | None = None
    meeting_point: Name | None = None
    phone: Name | None = None


class Wifi(Table):
    """The network that phones join. Spaces count in both keys."""

    name: Annotated[Verbatim, Field(min_length=1, max_length=32)] | None = Field(
        None, title="Wi-Fi name", description="With it, sign-in cards and a poster get a code that joins it."
    )
    password: Annotated[Verbatim, Field(min_length=1, max_length=64)] | None = Field(
        None, title="Wi-Fi password", description="Leave it out for an open network."
    )


def spoken(thing_id: str) -> str:
    return thing_id.replace("-", " ").strip() or thing_id


class GameFile(Table):
    SECTIONS: ClassVar[tuple[str, ...]] = ("players", "nodes", "cues")
    """The tables of things with ids, in the order in which an id is looked for."""
    STAND_INS: ClassVar[Document] = {}
    """Values for required keys, so that a file that lacks one can still be searched for other faults."""

    format: StrictInt
    title: Name = "Pfahler"
    rules: str
    safety: Safety = Safety()
    wifi: Wifi = Field(Wifi(), title="Wi-Fi")
    nodes: Mapping[Id, Node] = {}
    players: Mapping[Id, Player] = {}
    cues: Mapping[Id, Cue] = {}

    def model_post_init(self, context: Any, /) -> None:
        for player_id, player in self.players.items():
            if not player.name:
                player._imply("name", spoken(player_id).title())

    def document(self) -> Document:
        """Return what the file says, tidied, as a fresh dict that JSON can hold."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True)

    @cached_property
    def tagged(self) -> dict[str, tuple[str, Tagged]]:
        """Everything that can wear tags, with its section, in the order in which it is printed."""
        return {thing_id: (section, thing) for section, thing_id, thing in self._in_print_order()}

    @cached_property
    def tag_owners(self) -> dict[str, str]:
        return {tag: thing_id for thing_id, (_, thing) in self.tagged.items() for tag in thing.tags}

    def name_of(self, thing_id: str, section: str | None = None) -> str:
        """Return what to call something in the middle of a sentence. An unknown id stands for itself."""
        for searched in (section,) if section else self.SECTIONS:
            if (thing := getattr(self, searched, {}).get(thing_id)) is not None:
                return getattr(thing, "name", None) or self._unnamed(searched, thing_id)
        return thing_id

    def problems(self, declared: Declared) -> Iterator[Problem]:
        """Yield the faults that lie between keys or things.

        Any reference may lead nowhere while this runs.
        """
        wearers: dict[str, str] = {}
        for section, thing_id, thing in self._in_print_order():
            for tag in thing.tags:
                if (first := wearers.setdefault(tag, f"{section}.{thing_id}")) != f"{section}.{thing_id}":
                    yield (
                        (section, thing_id, "tags"),
                        f"the tag {tag} is also on {first}. A tag stands for one thing: take it off one.",
                    )
        yield from cue_sheet.problems(self)

    def _in_print_order(self) -> Iterator[tuple[str, str, Tagged]]:
        for player_id, player in self.players.items():
            yield "players", player_id, player

    def _unnamed(self, section: str, thing_id: str) -> str:
        return f"the {spoken(thing_id)}"
