"""Pydantic's findings, put as a place, a fault and a fix."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from props.errors import nearest, quoted, suggestion
from props.gamefile.fields import Declared, Problem

Keys = Sequence[str | int]

_EXPECTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number with no quotes",
    "float_type": "a number with no quotes",
    "finite_number": "an ordinary number",
    "bool_type": "true or false, with no quotes",
    "tuple_type": "a list in [square brackets]",
    "list_type": "a list in [square brackets]",
    "dict_type": "a table: a [heading], or { key = value, … }",
    "mapping_type": "a table: a [heading], or { key = value, … }",
    "model_type": "a table: a [heading], or { key = value, … }",
}
_LIMITS = {
    "greater_than": "this is too small. It must be over {gt}.",
    "greater_than_equal": "this is too small. The least is {ge}.",
    "less_than_equal": "this is too large. The most is {le}.",
    "string_too_long": "this is too long. Shorten it to {max_length} characters.",
    "string_too_short": "it is empty. Fill it in, or leave the key out.",
    "too_long": "this list is too long. The most is {max_length}.",
}
_EXAMPLES = {
    "start": 'start = "hall-1", above the first [heading]',
    "starts": "starts = 2027-06-04T18:00:00, above the first [heading]",
    "timezone": 'timezone = "America/New_York", above the first [heading]',
    "from": 'from = "…", the place where its lock hangs',
    "to": 'to = "…", the place that its lock guards',
    "owner": 'owner = "…", the id of a player',
}


def dotted(keys: Keys) -> str:
    """Keys as TOML writes them. A position in a list is left out, since the message quotes the value."""
    names = [key for key in keys if isinstance(key, str) and key != "[key]"]
    return ".".join(key if re.fullmatch(r"[\w-]{1,64}", key) else quoted(key) for key in names)


def shown(value: object) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(value) if -1e15 < value < 1e15 else "a number out of range"
    return {dict: "a table", list: "a list", type(None): "nothing"}.get(type(value), "a date or a time")


def explain(error: ErrorDetails, model: type[BaseModel], declared: Declared) -> Problem:
    keys, kind, value, context = error["loc"], error["type"], error["input"], error.get("ctx", {})
    if kind in ("extra_forbidden", "model_type") and _has_strayed(model, keys):
        return keys, "this key belongs at the top of the file. Move it above the first [heading]."
    if kind == "extra_forbidden":
        return keys, _unknown_key(model, keys)
    if kind == "missing":
        return keys, f"this is missing. {_how_to_add(model, keys)}"
    if kind == "reference":
        section = context["section"]
        return (
            keys,
            f"there is no {section[:-1]} {quoted(value)}. {suggestion(value, declared.get(section, ()))}",
        )
    if kind == "literal_error":
        hint = suggestion(value if isinstance(value, str) else "", re.findall("'(.*?)'", context["expected"]))
        return keys, f"{shown(value)} is not a known {dotted(keys).rpartition('.')[2]}. {hint}"
    if kind == "value_error":
        return keys, str(context["error"])
    if kind in _EXPECTED:
        return keys, f"this is {shown(value)}. Write {_EXPECTED[kind]}."
    return keys, _LIMITS[kind].format(**context) if kind in _LIMITS else f"{error['msg']}."


def meant_key(model: type[BaseModel], keys: Keys) -> str | None:
    """Return the known key that an unknown one is nearest to."""
    return nearest(str(keys[-1]), _fields(model, keys[:-1]))


def _has_strayed(model: type[BaseModel], keys: Keys) -> bool:
    """Return whether a key belongs at the top, and fell under the last heading by being added at the end."""
    return len(keys) == 2 and keys[1] in model.model_fields


def _unknown_key(model: type[BaseModel], keys: Keys) -> str:
    if meant := meant_key(model, keys):
        return f'there is no such key. Did you mean "{meant}"?'
    return f"there is no such key. Use one of: {', '.join(_fields(model, keys[:-1]))}."


def _how_to_add(model: type[BaseModel], keys: Keys) -> str:
    key = str(keys[-1])
    choices = [word for word in get_args(_fields(model, keys[:-1]).get(key)) if isinstance(word, str)]
    if choices:
        return f"Add it, as one of: {', '.join(choices)}."
    return f"Add {_EXAMPLES.get(key, 'it')}."


def _fields(model: type[BaseModel], keys: Keys) -> dict[str, Any]:
    """Return the keys of the table that these keys lead to, with the type of each."""
    fields = {field.alias or name: field.annotation for name, field in model.model_fields.items()}
    if not keys:
        return fields
    inner = next(iter(_models_in(fields.get(str(keys[0])))), None)
    if inner is None:
        return {}
    # A table of things has an id between its own key and a thing's keys, and a list has a position.
    annotation = fields[str(keys[0])]
    is_direct = annotation is inner or set(get_args(annotation)) == {inner, type(None)}
    return _fields(inner, keys[1:] if is_direct else keys[2:])


def _models_in(annotation: Any) -> Iterable[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
