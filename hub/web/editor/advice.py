"""Where a finding of any game belongs, and the fixes that need no knowledge of the game."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from hub.web.editor.documents import listed, value_at, with_value
from hub.web.editor.parts import Finding, Fix, Keys
from hub.web.editor.schema import field_at
from props.gamefile.edits import diff
from props.gamefile.hours import Span

if TYPE_CHECKING:
    from hub.web.editor.draft import Draft

_MEANT = re.compile(r'Did you mean "([^"]+)"\?')
_HOURS_MEANT = re.compile(r'"([^"]+)" lasts .* 24-hour clock: "([^"]+)"')
_STARTS_WITH_KEYS = re.compile(r"([a-z_]+(?:\.[\w-]+)*): (.*)", re.DOTALL)


def advised(draft: "Draft", finding: Finding) -> Finding:
    """Return the finding with the keys that it is about, and a fix if there is an obvious one."""
    if finding.code == "untagged":
        finding = replace(finding, about=("enrol",))
    elif not finding.about:
        finding = _placed(draft, finding)
    message = finding.message
    return replace(finding, message=message[:1].upper() + message[1:], fix=_fix(draft, finding))


def _placed(draft: "Draft", finding: Finding) -> Finding:
    """Place a finding at the keys that its message begins with, or else at the first thing it names."""
    keyed = _STARTS_WITH_KEYS.fullmatch(finding.message)
    if keyed and value_at(draft.document, keys := tuple(keyed[1].split("."))) is not None:
        return replace(finding, about=keys, message=keyed[2])
    message = f" {_words(finding.message)} "
    named: list[tuple[int, int, Keys]] = [
        (position, -len(name), (section, thing_id))
        for section in draft.sections
        for thing_id in draft.things(section)
        for name in (f" {_words(draft.name_of(section, thing_id))} ", f' "{thing_id}" ')
        if (position := message.find(name)) >= 0
    ]
    return replace(finding, about=min(named, key=lambda each: each[:2])[2]) if named else finding


def _words(text: str) -> str:
    return " ".join(re.findall(r'[\w"-]+', text.casefold()))


def _fix(draft: "Draft", finding: Finding) -> Fix | None:
    keys, document = finding.about, draft.document
    value, meant = value_at(document, keys), _MEANT.search(finding.message)
    if not keys or value is None:
        return None
    field, deleted = field_at(draft.spec.model, document, keys), with_value(document, keys, None)
    if field is None and meant:
        return Fix(
            f"Call it “{meant[1]}”", diff(document, with_value(deleted, (*keys[:-1], meant[1]), value))
        )
    if hours := _HOURS_MEANT.match(finding.message):
        spans = [hours[2] if str(Span.parse(typed)) == hours[1] else typed for typed in listed(value)]
        return Fix(f"Use “{hours[2]}”", diff(document, with_value(document, keys, spans)))
    if meant and isinstance(value, str):
        return Fix(f"Use “{meant[1]}”", diff(document, with_value(document, keys, meant[1])))
    if finding.severity == "fault" and (field is None or finding.message.endswith("Delete it.")):
        return Fix(f"Delete “{keys[-1]}”", diff(document, deleted))
    return None
