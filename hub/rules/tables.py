"""A game's state is tables of immutable rows, and every write leaves a trail that can be walked back.

That is what makes going back cost only as much as the distance. A row is a NamedTuple of JSON values,
with tuples for lists. The journal stores rows by field name, so a new field needs a default.
The order of a table's rows is not kept by going back: sort where it matters.
"""

from functools import cache
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter

Row = TypeVar("Row", bound=NamedTuple)


class Change(NamedTuple):
    table: str
    key: str
    old: Any
    new: Any


class Table(dict[str, Row]):
    """Read it as a dict. Write only with `put`, `change` and `remove`, or the write cannot be undone."""

    def __init__(self, name: str, row_type: type[Row], trail: list[Change]) -> None:
        self.name = name
        self.row_type = row_type
        self._trail = trail

    def put(self, key: str, row: Row) -> None:
        if (old := self.get(key)) != row:
            self[key] = row
            self._trail.append(Change(self.name, key, old, row))

    def change(self, key: str, /, **fields: Any) -> None:
        self.put(key, self[key]._replace(**fields))

    def remove(self, key: str) -> None:
        if key in self:
            self._trail.append(Change(self.name, key, self.pop(key), None))

    def remove_all(self) -> None:
        for key in sorted(self):
            self.remove(key)

    def restore(self, key: str, row: Row | None) -> None:
        """Set a row and leave no trail."""
        if row is None:
            self.pop(key, None)
        else:
            self[key] = row

    def read_row(self, stored: dict[str, Any] | None) -> Row | None:
        return None if stored is None else _reader(self.row_type).validate_python(stored)


@cache
def _reader(row_type: type[Row]) -> TypeAdapter[Row]:
    return TypeAdapter(row_type)
