"""The tables of a round, and the fields that its actions take."""

from typing import Annotated

from hub.games.puzzles.model import Room
from hub.games.puzzles.rules.rows import (
    Contact,
    Effort,
    Hinted,
    Holding,
    Lapse,
    Opened,
    Progress,
    Request,
    Solved,
    Tally,
)
from hub.rules import common
from hub.rules.actions import Actions, names
from hub.rules.game import ONLY, Game
from hub.rules.rows import Moment

actions = Actions(common.actions)

PuzzleId = Annotated[str, names("puzzle", lambda game: game.setup.puzzles)]

_NO_EFFORT, _NO_PROGRESS = Effort(), Progress()


class Play(Game[Room]):
    """One team's round."""

    def __init__(self, file: Room) -> None:
        super().__init__(file)
        self.tallies = self.table("tally", Tally)
        self.open = self.table("open", Opened)
        self.solved = self.table("solved", Solved)
        self.progress = self.table("progress", Progress)
        self.lapses = self.table("lapses", Lapse)
        self.efforts = self.table("efforts", Effort)
        self.hinted = self.table("hinted", Hinted)
        self.holdings = self.table("holdings", Holding)
        self.contacts = self.table("contacts", Contact)
        self.requests = self.table("requests", Request)
        self.ticked = self.table("ticked", Moment)

    @property
    def tally(self) -> Tally:
        return self.tallies[ONLY]

    @property
    def time_limit(self) -> float | None:
        """The seconds of play allowed, with the added time."""
        limit_s = self.setup.limit_s
        return None if limit_s is None else round(limit_s + self.tally.added_s, 6)

    @property
    def score(self) -> float | None:
        """The seconds played plus the hints' penalties, or None without a win."""
        if self.tally.result != "won":
            return None
        return round(self.played + self.tally.hints * self.setup.hint_penalty_s, 6)

    def state_of(self, puzzle: str) -> str:
        """Return `waiting`, `open` or `solved`."""
        return "solved" if puzzle in self.solved else "open" if puzzle in self.open else "waiting"

    def effort(self, puzzle: str) -> Effort:
        return self.efforts.get(puzzle, _NO_EFFORT)

    def hints_used(self, puzzle: str) -> int:
        return self.hinted[puzzle].used if puzzle in self.hinted else 0

    def progress_of(self, puzzle: str) -> Progress:
        return self.progress.get(puzzle, _NO_PROGRESS)

    def lying_on(self, node: str) -> tuple[str, ...]:
        """Return the props that a node last reported on its reader."""
        holding = self.holdings.get(node)
        return holding.things if holding else ()

    def is_on(self, output: str) -> bool:
        """Return whether an output is on. All are off during a call for help."""
        listed = self.setup.outputs[output]
        if self.calls or (listed.from_ and listed.from_ not in self.solved):
            return False
        return not listed.until or (listed.until not in self.solved and self.phase != "over")

    def called(self, puzzle: str) -> str:
        """Return a puzzle's name in quotation marks, for a message."""
        return f"“{self.setup.title_of(puzzle)}”"
