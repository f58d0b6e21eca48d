"""The kinds of value that a game file holds, and how each is tidied and checked."""

import re
import unicodedata
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictStr,
    ValidationInfo,
)
from pydantic_core import PydanticCustomError

from props import uid
from props.errors import InvalidInputError, quoted

Document = dict[str, Any]
Declared = Mapping[str, Collection[str]]
"""The ids in each section of a file, those of things with faults included."""
Problem = tuple[tuple[str | int, ...], str]
"""The keys that lead to a fault, and what is wrong there."""

LONGEST_ID = 64
_ID = re.compile(rf"[a-z0-9-]{{1,{LONGEST_ID}}}")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "'": ""}
)


class Table(BaseModel):
    """A table of the file. It never changes, and it has no keys but those that it declares."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def _imply(self, key: str, value: object) -> None:
        """Fill in a value that follows from the others, without counting it as written in the file."""
        self.__dict__[key] = value


def id_from(name: str) -> str:
    """Return an id made from a name. It is empty for a name with no Latin letter or digit."""
    letters = unicodedata.normalize("NFKD", name[:200]).lower().translate(_PLAIN_LETTERS)
    bare = "".join(c for c in letters if not unicodedata.combining(c))
    return "-".join(re.findall("[a-z0-9]+", bare))[: LONGEST_ID - 16].rstrip("-")


def numbered(word: str, taken: Container[str], first: int = 1) -> Iterator[str]:
    """Yield word-1, word-2 and so on, leaving out those that are taken."""
    return (name for n in count(first) if (name := f"{word}-{n}") not in taken)


def free_id(wanted: str, taken: Container[str]) -> str:
    """Return the wanted id, with a number after it if it is taken."""
    return next(numbered(wanted, taken, 2)) if wanted in taken else wanted


def _id(text: str) -> str:
    if not _ID.fullmatch(text):
        raise ValueError(
            f"an id is up to {LONGEST_ID} lower-case letters, digits and hyphens. "
            f'Write "{id_from(text) or "thing-1"}"; a "name" can be spelled in any way.'
        )
    return text


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


def _text(text: str) -> str:
    if found := _CONTROL.search(text):
        raise ValueError(f"it holds the control character {quoted(found[0])}. Delete that.")
    return text.strip()


def _verbatim(text: str) -> str:
    if not text.isprintable():
        raise ValueError("it holds a line break or another invisible character. Delete that.")
    return text


def _line(text: str) -> str:
    if not (line := " ".join(_text(text).split())):
        raise ValueError("it is empty. Fill it in, or leave the key out.")
    return line


def _uid(value: object) -> str:
    if isinstance(value, int | float):
        raise ValueError(
            "a bare number could be decimal or hex, and loses its leading zeros. Write the UID in hex and in "
            'quotes, such as "04:A2:3B:1A". Or leave it out, and enrol the tag by tapping it.'
        )
    if not isinstance(value, str):
        raise ValueError('a UID is hex in quotes, such as "04:A2:3B:1A".')
    try:
        return uid.parse(value)
    except InvalidInputError as error:
        raise ValueError(str(error)) from None


@dataclass(frozen=True)
class Reference(AfterValidator):
    """The validator that `refers_to` makes. Forms read `section` to offer a list of ids."""

    section: str


def refers_to(section: str) -> Reference:
    """Marks a string as the id of something in that section, in any letter case."""

    def check(text: str, info: ValidationInfo) -> str:
        name = text.strip().lower()
        if info.context is not None and name not in info.context.get(section, ()):
            raise PydanticCustomError("reference", "no such id", {"section": section})
        return name

    return Reference(check, section)


ANY_CASE = BeforeValidator(_lower)
ONE_OR_MORE = BeforeValidator(_listed)

Id = Annotated[StrictStr, AfterValidator(_id)]
Name = Annotated[StrictStr, Field(max_length=200), AfterValidator(_line)]
Text = Annotated[StrictStr, Field(max_length=4000), AfterValidator(_text)]
Verbatim = Annotated[StrictStr, AfterValidator(_verbatim)]
Seconds = Annotated[float, Field(strict=True, ge=0, le=1_000_000, allow_inf_nan=False)]
Tags = Annotated[
    tuple[Annotated[str, BeforeValidator(_uid)], ...],
    Field(max_length=100),
    ONE_OR_MORE,
    AfterValidator(lambda tags: tuple(dict.fromkeys(tags))),
]
PlaceId = Annotated[StrictStr, refers_to("places")]
DoorId = Annotated[StrictStr, refers_to("doors")]
PlayerId = Annotated[StrictStr, refers_to("players")]
NodeId = Annotated[StrictStr, refers_to("nodes")]
