"""The shape of a form, worked out from a game's pydantic model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from hub.web.editor.documents import table, value_at
from hub.web.editor.parts import Keys

Kind = Literal[
    "text", "paragraph", "integer", "number", "switch", "moment", "choice", "list", "mapping", "table", "toml"
]
LONGEST_LINE = 200
_PLAIN: dict[Any, Kind] = {str: "text", int: "integer", float: "number", bool: "switch", datetime: "moment"}


@dataclass(frozen=True)
class Shape:
    """What kind of value a key holds. One that no control fits is typed as TOML."""

    kind: Kind
    choices: tuple[str, ...] = ()
    section: str | None = None
    """For a choice among the things of a section."""
    low: float | None = None
    high: float | None = None
    item: "Shape | None" = None
    """What a list or a mapping holds."""
    key: "Shape | None" = None
    """What a mapping's keys are."""
    models: tuple[type[BaseModel], ...] = ()
    """What a table is: one model, or several that differ in a choice such as `kind`."""

    @property
    def holds_things(self) -> bool:
        """Whether this is a section: tables by their ids."""
        return self.kind == "mapping" and self.item is not None and self.item.kind == "table"


@dataclass(frozen=True)
class Field:
    """One key of a table, as the model declares it."""

    key: str
    shape: Shape
    is_required: bool = False
    default: Any = None
    title: str | None = None
    description: str | None = None


def fields_of(shape: Shape, value: object) -> Sequence[Field]:
    """Return the keys of a table. If it can be one of several models, those of the one that `value` is."""
    variants = [_model_fields(model) for model in shape.models]
    if len(variants) == 1:
        return variants[0]
    picks = [{f.key: f for f in fields if f.shape.choices} for fields in variants]
    key = next((key for key in picks[0] if all(key in pick for pick in picks)), None)
    if key is None:
        return max(variants, key=lambda fields: sum(f.key in table(value) for f in fields))
    chosen = str(table(value).get(key)).lower()
    position = next((n for n, pick in enumerate(picks) if chosen in pick[key].shape.choices), 0)
    choices = tuple(dict.fromkeys(choice for pick in picks for choice in pick[key].shape.choices))
    choice = replace(picks[position][key], shape=Shape("choice", choices), is_required=True)
    return [choice if f.key == key else f for f in variants[position]]


def field_at(model: type[BaseModel], document: object, keys: Keys) -> Field | None:
    """Return the field that the keys lead to, or None if the model has none there."""
    found: Field | None = Field("", Shape("table", models=(model,)))
    for depth, key in enumerate(keys):
        if found is None:
            break
        shape = found.shape
        if shape.kind == "table":
            known = fields_of(shape, value_at(document, keys[:depth]))
            found = next((field for field in known if field.key == key), None)
        elif shape.item and isinstance(key, int) == (shape.kind == "list"):
            found = Field(str(key), shape.item, is_required=True)
        else:
            found = None
    return found


@cache
def _model_fields(model: type[BaseModel]) -> tuple[Field, ...]:
    model.model_rebuild()
    return tuple(
        Field(
            info.alias or name,
            _shape(info.annotation, info.metadata),
            info.is_required(),
            None if info.is_required() else info.default,
            info.title,
            info.description,
        )
        for name, info in model.model_fields.items()
    )


def _shape(annotation: Any, marks: Sequence[Any] = ()) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape(arguments[0], [*marks, *arguments[1:]])
    if origin in (Union, UnionType):
        return _one_of([_shape(each, marks) for each in arguments if each is not NoneType])
    if origin is Literal and all(isinstance(choice, str) for choice in arguments):
        return Shape("choice", arguments)
    if origin in (list, set, frozenset, Sequence) or (origin is tuple and arguments[1:] == (...,)):
        return Shape("list", item=_shape(arguments[0]))
    if origin in (dict, Mapping):
        return Shape("mapping", key=_shape(arguments[0]), item=_shape(arguments[1]))
    if origin is None and isinstance(annotation, type):
        return _plain(annotation, marks)
    return Shape("toml")


def _plain(kind: type, marks: Sequence[Any]) -> Shape:
    if issubclass(kind, BaseModel):
        return Shape("table", models=(kind,))
    if section := _mark(marks, "section"):
        return Shape("choice", section=section)
    if kind is str and (_mark(marks, "max_length") or 0) > LONGEST_LINE:
        return Shape("paragraph")
    if kind not in _PLAIN:
        # A class that the model writes back as a string, such as a span of hours, is typed as one.
        return Shape("text" if _mark(marks, "return_type") is str else "toml")
    return Shape(_PLAIN[kind], low=_mark(marks, "ge"), high=_mark(marks, "le"))


def _one_of(shapes: list[Shape]) -> Shape:
    if all(shape.kind == "table" for shape in shapes):
        return Shape("table", models=tuple(model for shape in shapes for model in shape.models))
    if len(shapes) == 1:
        return shapes[0]
    lists = [shape for shape in shapes if shape.item and shape.kind == "list" and shape.item in shapes]
    return lists[0] if lists and len(shapes) == 2 else Shape("toml")


def _mark(marks: Iterable[Any], name: str) -> Any:
    """Return the value of a constraint, such as `ge`, among an annotation's marks."""
    for mark in marks:
        found = _mark(mark.metadata, name) if isinstance(mark, FieldInfo) else getattr(mark, name, None)
        if found is not None:
            return found
    return None
