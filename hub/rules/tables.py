"""A game's state is tables of immutable rows, and every write leaves a trail that can be walked back.

That is what makes going back cost only as much as the distance. A row is a NamedTuple of JSON values,
with tuples for lists. The journal stores rows by field name, so a new field needs a default.
The order of a table's rows is not kept by going back: sort where it matters.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, NoReturn, TypeVar

from pydantic import TypeAdapter

Row = TypeVar("Row", bound=NamedTuple)

_set, _pop = dict.__setitem__, dict.pop


class Change(NamedTuple):
    table: str
    key: str
    old: Any
    new: Any


class Table(dict[str, Row]):
    """Rows by key. Read it as a dict; write with `put`, `change`, `remove` and `remove_all`.

    A dict's own ways to write raise TypeError, because the journal and undo would not see them.
    """

    def __init__(self, name: str, row_type: type[Row], trail: list[Change]) -> None:
        self.name = name
        self.row_type = row_type
        self._trail = trail

    def put(self, key: str, row: Row) -> None:
        """Add or replace a row. Raises TypeError for a key or a row that the journal could not give back."""
        if not (isinstance(key, str) and isinstance(row, self.row_type)):
            raise TypeError(
                f"The table {self.name!r} takes a str and a {self.row_type.__name__}, "
                f"not a {type(key).__name__} and a {type(row).__name__}."
            )
        if (old := self.get(key)) != row:
            _set(self, key, row)
            self._trail.append(Change(self.name, key, old, row))

    def change(self, key: str, /, **fields: Any) -> None:
        """Set some fields of a row. Raises KeyError if there is no such row."""
        self.put(key, self[key]._replace(**fields))

    def remove(self, key: str) -> None:
        """Take a row out, if it is there."""
        if key in self:
            self._trail.append(Change(self.name, key, _pop(self, key), None))

    def remove_all(self) -> None:
        for key in sorted(self):
            self.remove(key)

    def restore(self, key: str, row: Row | None) -> None:
        """Set or remove a row and leave no trail. For the referee, never for a rule."""
        if row is None:
            _pop(self, key, None)
        else:
            _set(self, key, row)

    def restore_all(self, rows: Mapping[str, Row]) -> None:
        """Set many rows and leave no trail. For the referee, never for a rule."""
        dict.update(self, rows)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            f"The table {self.name!r} cannot be written as a dict: the row would be lost at a restart. "
            "Use put(key, row), change(key, field=value) or remove(key)."
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def read_row(self, stored: dict[str, Any] | None) -> Row | None:
        return None if stored is None else _reader(self.row_type).validate_python(stored)


@cache
def _reader(row_type: type[Row]) -> TypeAdapter[Row]:
    return TypeAdapter(row_type)
