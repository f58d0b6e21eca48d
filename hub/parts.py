"""The parts of one hub, looked up by their type."""

from typing import TypeVar

Part = TypeVar("Part")


class Parts:
    """Holds at most one part of each type. A route names the types that it needs, and gets only those."""

    def __init__(self, *parts: object) -> None:
        self._parts = {type(part): part for part in parts if part is not None}

    def add(self, part: Part) -> Part:
        """Keep a part and return it. If one of its type is already kept, return that one instead."""
        kept = self._parts.setdefault(type(part), part)
        assert isinstance(kept, type(part))
        return kept

    def find(self, kind: type[Part]) -> Part | None:
        """Return the part of this type or a subclass, or None."""
        if isinstance(exact := self._parts.get(kind), kind):
            return exact
        return next((part for part in list(self._parts.values()) if isinstance(part, kind)), None)

    def __getitem__(self, kind: type[Part]) -> Part:
        """Return the part of this type. Raises LookupError if there is none."""
        if (found := self.find(kind)) is None:
            raise LookupError(f"This hub has no {kind.__name__}.")
        return found
