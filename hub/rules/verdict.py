"""What the rules answer to an input."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Input = dict[str, Any]


class Verdict(NamedTuple):
    ok: bool
    code: str
    message: str
    detail: Mapping[str, Any] | None = None
    signal: str | None = None
    """The flash for the node that reported, by its name in `props.signals`, if not plain yes or no."""

    @property
    def flash(self) -> str:
        if self.signal == "who":
            return "who"
        return "yes" if self.ok else "no"

    def as_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "code": self.code, "message": self.message, **(self.detail or {})}


def accept(code: str, message: str, **detail: Any) -> Verdict:
    """Return a verdict that accepts. The detail is sent and stored, so it must be plain JSON."""
    return Verdict(True, code, message, detail or None)


def refuse(code: str, message: str) -> Verdict:
    return Verdict(False, code, message)


def ask_who(message: str) -> Verdict:
    return Verdict(True, "who", message, signal="who")


def sentence(text: str) -> str:
    """Begin with a capital, for a sentence that starts with a name such as "the bronze key"."""
    return text[:1].upper() + text[1:]


NOT_RUNNING = refuse("not_running", "The game is not running.")
