"""A room on paper: labels for props and nodes, clue cards, the team's card, and the game master's sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

from reportlab.lib.colors import Color

from hub.games.puzzles.model import Room
from hub.games.puzzles.rules.resetting import tasks
from hub.games.puzzles.rules.solution import in_words
from hub.printing.pen import BOLD, GREY, Box, Pen
from hub.printing.press import Links, bullets, safety_strip
from hub.printing.sheets import FULL, HALF, TALL, Card
from hub.rules.verdict import sentence

LABEL, CLUE, TEAM_CARD = 90, 180, 240
BRONZE = Color(0.45, 0.29, 0.05)
HEAD, FOOT, LINE = 74, 14, 13
LETTERS_A_LINE = 80
"""Few enough for capitals, so that a row's type need not shrink."""
TEAMS_A_SHEET = 6
TICK = 17

Row = tuple[str, str]
"""A row of a sheet: its heading, and its text."""


@dataclass(frozen=True)
class RoomCards:
    """Everything that `pfahler print` makes for a room, in print order."""

    room: Room
    links: Links

    def __iter__(self) -> Iterator[Card]:
        room = self.room
        for prop in room.props:
            yield Card("label", "props", prop, HALF, LABEL, partial(self._prop_label, prop))
        for node in room.nodes:
            yield Card("label", "nodes", node, HALF, LABEL, partial(self._node_label, node))
        clues = [(number, name) for number, name in enumerate(room.puzzles, 1) if room.puzzles[name].clue]
        for number, name in sorted(clues, key=lambda clue: _clue_size(room.puzzles[clue[1]].clue)):
            clue = room.puzzles[name].clue
            yield Card("clue", "puzzles", name, *_clue_size(clue), partial(self._clue, number, clue))
        resets = [("", task.text) for task in tasks(room)]
        yield from self._sheets("reset", "Between teams", resets, TEAMS_A_SHEET)
        yield from self._sheets("solution", "Solutions: for the game master only", self._solutions(), 0)
        for player in room.players:
            yield Card("briefing", "players", player, FULL, TEAM_CARD, partial(self._team_card, player))

    def _prop_label(self, prop: str, pen: Pen) -> None:
        _frame(pen, HALF, LABEL)
        pen.spot("RFID sticker here", 50, LABEL / 2)
        pen.text(sentence(self.room.name_of(prop, "props")), Box(94, 26, 154, 48), 22, BOLD, colour=BRONZE)
        pen.text(prop, Box(94, 13, 154, 11), 8, colour=GREY)

    def _node_label(self, node: str, pen: Pen) -> None:
        _frame(pen, HALF, LABEL)
        pen.canvas.setLineWidth(2)
        pen.canvas.setStrokeColor(BRONZE)
        for radius in (3, 12, 21, 30):
            pen.canvas.circle(50, LABEL / 2, radius)
        pen.text(sentence(self.room.name_of(node, "nodes")), Box(94, 26, 154, 48), 22, BOLD, colour=BRONZE)
        pen.text(node, Box(94, 13, 154, 11), 8, colour=GREY)

    def _clue(self, number: int, clue: str, pen: Pen) -> None:
        """Draw a clue card. It bears the puzzle's number, since a name or an id could give it away."""
        width, height = _clue_size(clue)
        _frame(pen, width, height)
        pen.text(self.room.title.upper(), Box(20, height - 30, width - 40, 12), 8.5, colour=BRONZE)
        pen.text(clue, Box(22, 30, width - 44, height - 66), 19)
        pen.text(f"· {number} ·", Box(20, 14, width - 40, 12), 9, colour=BRONZE)

    def _team_card(self, player: str, pen: Pen) -> None:
        room = self.room
        _frame(pen, FULL, TEAM_CARD)
        pen.text(room.title, Box(22, 194, 370, 32), 26, BOLD, "left", BRONZE)
        pen.text(room.name_of(player, "players"), Box(22, 180, 370, 14), 11, align="left", colour=GREY)
        cost = f" Each adds {_spell(room.hint_penalty_s)} to your score." if room.hint_penalty_s else ""
        told = (
            f"You have {_spell(room.limit_s)} to solve it." if room.limit_s else "Take as long as you need.",
            "Scan the code to type answers on your phone.",
            f"You can ask for a hint there too.{cost}",
            "Nothing needs force, and the way out is never locked.",
            "In a real emergency, hold the help button on your phone, and shout.",
        )
        pen.text(bullets(told), Box(22, 54, 370, 118), 13, align="left", top=True)
        self.links.sign_in(pen, player, Box(398, 62, 112, 156))
        pen.rule(20, 48, FULL - 40, 0.4)
        safety_strip(pen, room.safety, Box(22, 15, FULL - 40, 30))

    def _solutions(self) -> Iterator[Row]:
        room = self.room
        for number, (name, puzzle) in enumerate(room.puzzles.items(), 1):
            notes = [
                *["optional"] * puzzle.optional,
                *[f"after {', '.join(map(room.title_of, puzzle.after))}"] * bool(puzzle.after),
            ]
            heading = f"{number}. {room.title_of(name)}" + (f" ({'; '.join(notes)})" if notes else "")
            yield heading, in_words(room, name)
            yield from (("", f"Hint {n}: {hint}") for n, hint in enumerate(puzzle.hints, 1))

    def _sheets(self, kind: str, title: str, rows: Iterator[Row] | list[Row], ticks: int) -> Iterator[Card]:
        sheets: list[list[Row]] = []
        used = TALL
        for row in rows:
            if used + _height(row) > TALL:
                sheets.append([])
                used = HEAD + FOOT
            sheets[-1].append(row)
            used += _height(row)
        for sheet in sheets:
            height = HEAD + FOOT + sum(map(_height, sheet))
            yield Card(kind, "sheets", kind, FULL, height, partial(self._sheet, title, sheet, ticks, height))

    def _sheet(self, title: str, rows: Sequence[Row], ticks: int, height: int, pen: Pen) -> None:
        pen.text(self.room.title.upper(), Box(18, height - 28, FULL - 36, 12), 9, align="left", colour=BRONZE)
        pen.text(title, Box(18, height - 58, FULL - 36, 28), 22, BOLD, "left")
        if ticks:
            box = Box(FULL - 18 - ticks * TICK, height - HEAD + 2, ticks * TICK, 10)
            pen.text("A column for each team", box, 8, colour=GREY)
        width, y = FULL - 40 - ticks * TICK, float(height - HEAD)
        for heading, text in rows:
            if heading or ticks:
                pen.rule(18, y, FULL - 36, 0.3)
            if heading:
                pen.text(heading, Box(18, y - 20, width, 15), 12.5, BOLD, "left", BRONZE)
            y -= _height((heading, text))
            pen.text(text, Box(18, y + 3, width, _lines(text) * LINE + 1), 11, align="left", top=True)
            for column in range(ticks):
                pen.canvas.rect(FULL - 14 - (column + 1) * TICK, y + 4, 11, 11)


def _spell(seconds: float) -> str:
    count, unit = (seconds, "second") if seconds % 60 else (seconds / 60, "minute")
    return f"{count:g} {unit}{'s' * (count != 1)}"


def _lines(text: str) -> int:
    return min(sum(ceil(len(part) / LETTERS_A_LINE) or 1 for part in text.split("\n")), 44)


def _height(row: Row) -> int:
    return 18 * bool(row[0]) + _lines(row[1]) * LINE + 7


def _clue_size(clue: str) -> tuple[int, int]:
    length = len(clue) + 30 * clue.count("\n")
    return (
        (HALF, CLUE)
        if length <= 220
        else (FULL, CLUE if length <= 600 else 2 * CLUE if length <= 1800 else TALL)
    )


def _frame(pen: Pen, width: float, height: float) -> None:
    canvas = pen.canvas
    canvas.setStrokeColor(BRONZE)
    for inset, weight in ((4, 1.4), (7, 0.4)):
        canvas.setLineWidth(weight)
        canvas.rect(inset, inset, width - 2 * inset, height - 2 * inset)
