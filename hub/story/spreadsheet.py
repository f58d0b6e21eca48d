"""A round's journal as CSV, in which no text can become a formula."""

import csv
import io
import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from hub.rules.game import Game
from hub.rules.telling import tell
from hub.storage import history
from hub.storage.entry import Entry
from hub.storage.store import Journal
from hub.story.archive import began

HEADINGS = ("line", "t", "played", "time", "sender", "action", "what", "ok", "code", "message")
ROWS_A_PIECE = 200
BOM = "\ufeff"  # Without it, Excel reads no accent right.

# Where Excel splits at semicolons, it goes by no quotes of ours, and a cell can begin in mid-text.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])""")


def as_text(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)


def journal_csv(journal: Journal, with_inputs: bool) -> Iterator[str]:
    """Yield the journal as CSV, in the order in which the lines count. Inputs hold the UIDs of tags."""
    piece = io.StringIO()
    piece.write(BOM)
    writer = csv.writer(piece, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*HEADINGS, "input"] if with_inputs else HEADINGS)
    zero = began(journal) - timedelta(seconds=journal.fact("opened_t"))
    for count, (entry, game) in enumerate(history.walk(journal), 1):
        cells = _cells(entry, game, zero)
        if with_inputs:
            cells.append(json.dumps(entry.input, ensure_ascii=False))
        writer.writerow([as_text(cell) if isinstance(cell, str) else cell for cell in cells])
        if count % ROWS_A_PIECE == 0:
            yield piece.getvalue()
            piece.seek(0)
            piece.truncate()
    yield piece.getvalue()


def _cells(entry: Entry, game: Game[Any], zero: datetime) -> list[str | float]:
    verdict = entry.verdict
    moment = (zero + timedelta(seconds=entry.t)).astimezone(game.epoch.tzinfo if game.epoch else None)
    return [
        entry.line,
        entry.t,
        round(game.played, 3),
        f"{moment:%Y-%m-%d %H:%M:%S}",
        entry.sender,
        entry.input["do"],
        tell(game, entry.input),
        "yes" if verdict.ok else "no",
        verdict.code,
        verdict.message,
    ]
