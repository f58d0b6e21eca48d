"""The controls of a form, with their values and findings, ready for a template."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from hub.web.editor.cues import FILES, FOLDS, cue_choices
from hub.web.editor.documents import listed, table, value_at
from hub.web.editor.draft import Draft
from hub.web.editor.editing import FIXED
from hub.web.editor.parts import Finding, Keys
from hub.web.editor.schema import Field, Shape, fields_of
from props.gamefile.writing import written


class Option(NamedTuple):
    """One entry of a list to choose from."""

    value: str
    label: str
    is_chosen: bool = False


@dataclass
class Control:
    """One field or group of a form.

    `kind` is its shape's, or "ticks" for a list of choices, or "lines" for a list of plain values.
    """

    keys: Keys
    kind: str
    label: str
    field: Field
    help: str = ""
    value: Any = ""
    placeholder: str = ""
    options: Sequence[Option] = ()
    inner: Sequence["Control"] = ()
    findings: Sequence[Finding] = ()
    is_removable: bool = False
    suffixes: Collection[str] = ()
    """For a cue's key that can name a file: those of the files that can be uploaded for it."""

    @property
    def id(self) -> str:
        return "at-" + "-".join(str(key).replace(" ", "_") for key in self.keys)


def controls(draft: Draft, keys: Keys, shape: Shape) -> list[Control]:
    """Return a control for each key that applies to the table at `keys`, with the name first."""
    value = table(value_at(draft.document, keys))
    shown = [
        each
        for each in fields_of(shape, value)
        if draft.key_name((*keys, each.key)) not in (*draft.editor.hidden, *FIXED, *draft.sections)
        and (each.key in value or len(keys) != 2 or draft.editor.applies(str(keys[0]), value, each.key))
    ]
    shown.sort(key=lambda each: (each.key not in ("name", "title"), each.key == "tags"))
    made = [_control(draft, (*keys, each.key), each) for each in shown]
    return [each for each in made if each.kind != "ticks" or each.options or each.field.is_required]


def thing_form(draft: Draft, section: str, thing_id: str) -> tuple[list[Control], list[Finding]]:
    """Return a thing's controls, and the findings about it that none of them shows."""
    shape = next(each.shape.item for each in fields_of(draft.shape, None) if each.key == section)
    made = controls(draft, (section, thing_id), shape) if shape else []
    shown = {each.keys[2] for each in made}
    others = [f for f in draft.findings_at(section, thing_id) if not shown.intersection(f.about[2:3])]
    return _folded(draft, thing_id, made) if section == "cues" else made, others


def _folded(draft: Draft, cue: str, made: list[Control]) -> list[Control]:
    """Return a cue's controls, with the rarer ones in groups that are shut until one of them is used."""
    for each in made:
        each.suffixes = FILES.get(str(each.keys[2]), ())
    folds = []
    for label, keys in FOLDS.items():
        inner = [each for each in made if each.keys[2] in keys]
        is_used = any(key in draft.things("cues")[cue] or draft.findings_at("cues", cue, key) for key in keys)
        folds.append(
            Control(("cues", cue, label), "table", label, Field("", Shape("table")), "", is_used, inner=inner)
        )
    return [*(each for each in made if not any(each.keys[2] in keys for keys in FOLDS.values())), *folds]


def summary(draft: Draft, section: str, thing_id: str) -> str:
    """Return a few words to tell a thing by in a list: the values of its choices."""
    shape = next(each.shape.item for each in fields_of(draft.shape, None) if each.key == section)
    thing = table(value_at(draft.document, (section, thing_id)))
    words = [
        draft.name_of(each.shape.section, str(value).lower())
        if each.shape.section
        else draft.editor.labels.get(f"{section}.{each.key}.{value}", str(value))
        for each in (fields_of(shape, thing) if shape else ())
        if each.shape.kind in ("choice", "text") and each.key != "name" and (value := thing.get(each.key))
    ]
    return " · ".join(words[:3])


def _control(draft: Draft, keys: Keys, of: Field, label: str | None = None) -> Control:
    shape, value = _with_choices(draft, keys, of.shape), value_at(draft.document, keys)
    made = Control(keys, shape.kind, label or draft.label_of(keys), of, is_removable=label is not None)
    made.help = "" if label else draft.help_of(keys)
    if shape.kind == "table":
        made.inner = controls(draft, keys, shape)
        made.value = value is not None
        made.is_removable |= value is not None and of.default is None and not of.is_required
    elif shape.item:
        _fill_collection(draft, made, shape, shape.item, value)
    elif shape.kind == "choice":
        made.options = _options(draft, keys, shape, value if value is not None else of.default)
    elif shape.kind == "switch":
        made.value = (of.default if value is None else value) is True
    else:
        made.value, made.placeholder = _typed(shape, value), _typed(shape, of.default)
        if len(keys) == 3 and keys[2] == "name" and value is None:
            made.placeholder = draft.name_of(str(keys[0]), str(keys[1]))
    below = {each.keys[-1] for each in made.inner}
    made.findings = [f for f in draft.findings_at(*keys) if not below.intersection(f.about[len(keys) :][:1])]
    return made


def _fill_collection(draft: Draft, made: Control, shape: Shape, item: Shape, value: object) -> None:
    entry = Field("", item, is_required=True)
    if shape.key:
        section = shape.key.section
        made.inner = [
            _control(draft, (*made.keys, key), entry, draft.name_of(section, key) if section else key)
            for key in table(value)
        ]
        offered = _options(draft, made.keys, shape.key, None)
        made.options = [each for each in offered if each.value not in table(value)]
        made.value = shape.key.kind
    elif item.kind == "choice":
        made.kind, made.options = "ticks", _options(draft, made.keys, item, value)
    elif item.kind in ("integer", "number"):
        made.kind, made.value = "text", ", ".join(_typed(item, each) for each in listed(value))
    elif item.kind in ("text", "paragraph") and not any("\n" in str(each) for each in listed(value)):
        made.kind, made.value = "lines", "\n".join(_typed(item, each) for each in listed(value))
    else:
        made.inner = [
            _control(draft, (*made.keys, position), entry, f"Number {position + 1}")
            for position in range(len(listed(value)))
        ]


def _with_choices(draft: Draft, keys: Keys, shape: Shape) -> Shape:
    if not (choices := cue_choices(draft, draft.key_name(keys))):
        return shape
    choice = Shape("choice", tuple(choices))
    return replace(shape, item=choice) if shape.item else choice


def _options(draft: Draft, keys: Keys, shape: Shape, value: object) -> list[Option]:
    """Return what can be chosen, and also what the file has, so that a wrong value is shown."""
    if section := shape.section:
        labels = {thing_id: draft.name_of(section, thing_id) for thing_id in draft.things(section)}
    else:
        name, given = draft.key_name(keys), draft.editor.labels
        labels = {each: given.get(f"{name}.{each}", each.replace("_", " ")) for each in shape.choices}
    chosen = [each.lower() if each.lower() in labels else each for each in map(str, listed(value))]
    labels |= {each: each for each in chosen if each not in labels}
    return [Option(each, label[:1].upper() + label[1:], each in chosen) for each, label in labels.items()]


def _typed(shape: Shape, value: object) -> str:
    if value is None or value == ():
        return ""
    if isinstance(value, datetime) and shape.kind == "moment":
        return value.isoformat(timespec="seconds" if value.second else "minutes")
    if shape.kind == "toml" and isinstance(value, str | int | float | list | dict):
        return written(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
