"""Long lists, searched and cut into pages by the request's `find` and `skip`."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar
from unicodedata import combining, normalize

from flask import request, url_for

ON_A_PAGE = 50

Row = TypeVar("Row")


class Paged(NamedTuple, Generic[Row]):
    rows: Sequence[Row]
    first: int
    """The place of the first row in the whole list, from 1."""
    total: int
    earlier: str | None
    later: str | None
    """The addresses of the pages before and after this one."""


def skipped(name: str = "skip") -> int:
    """Return how many of a long list's first entries this page leaves out."""
    return min(max(request.args.get(name, 0, type=int), 0), 10**9)


def paged(rows: Sequence[Row], name: str = "skip", size: int = ON_A_PAGE) -> Paged[Row]:
    """Return the page that the request asks for, or the last one if the list has shrunk."""
    skip = min(skipped(name), max(len(rows) - 1, 0) // size * size)

    def link(to: int) -> str:
        # Arguments with a leading underscore are Flask's own.
        kept = {key: values for key, values in request.args.lists() if key.isalpha() and key != "endpoint"}
        values: dict[str, Any] = kept | (request.view_args or {}) | {name: to or None}
        return url_for(str(request.endpoint), **values)

    earlier = link(max(skip - size, 0)) if skip else None
    later = link(skip + size) if len(rows) > skip + size else None
    return Paged(rows[skip : skip + size], skip + 1, len(rows), earlier, later)


def is_sought(texts: Iterable[str | None]) -> bool:
    """Return whether these texts hold every word of the request's `find`, whatever the case and accents."""
    if not (words := _bare(request.args.get("find", "")[:200]).split()):
        return True
    searched = _bare(" ".join(filter(None, texts)))
    return all(word in searched for word in words)


def _bare(text: str) -> str:
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))
