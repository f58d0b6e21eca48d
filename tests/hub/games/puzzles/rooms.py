"""Rooms for tests, and a round that is played in this process."""

from functools import cache
from importlib.resources import files

from hub.referee.replay import Replay
from props.gamefile import parse_game, validate
from props.gamefile.edits import merge

SAMPLE = files("hub.games.puzzles") / "sample.toml"
LIGHTHOUSE = files("hub.games.puzzles") / "lighthouse.toml"


@cache
def read(path):
    return parse_game(path.read_text(encoding="utf-8"), path.name).game


def idols(**patch):
    """The sample, changed by a merge patch."""
    return validate(merge(read(SAMPLE).document(), patch), "room.toml")


class Round:
    def __init__(self, room=None):
        self.replay = Replay(room or read(SAMPLE))
        self.game = self.replay.game

    def do(self, action, /, wait=1, **fields):
        return self.replay.add(self.game.t + wait, {"do": action, **fields}).verdict

    def solve(self, *puzzles, wait=1):
        if self.game.phase == "setup":
            self.do("start")
        for puzzle in puzzles:
            assert self.do("solve", puzzle=puzzle, wait=wait).ok
        return self
