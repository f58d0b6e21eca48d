"""One game, played in memory by the simulated players, through the real rules."""

from typing import NamedTuple

from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.company import Company
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.rules.game import ONLY
from hub.rules.verdict import Input, Verdict


class Beat(NamedTuple):
    t: float
    input: Input
    verdict: Verdict


class RunThrough:
    """Plays a copy of a running round to its end, and keeps each input with its verdict."""

    def __init__(self, game: ChaseRound, seed: str) -> None:
        self.game = game.copy()
        self.beats: list[Beat] = []
        self.deaths: list[str] = []
        """The place of each."""
        self._began = game.t
        self._played = game.played
        self._company = Company(self, seed)

    def play(self, longest_s: float = habits.LONGEST_GAME_S) -> "RunThrough":
        while self.game.phase == "running" and self._company.now <= longest_s:
            self._company.turn()
        return self

    def do(self, given: Input, player: str) -> None:
        now = self._company.now
        verdict = self.game.decide(round(self._began + now, 3), given)
        self.beats.append(Beat(now, given, verdict))
        if verdict.code == "killed":
            self.deaths.append(self.game.people[given["player"]].at)

    @property
    def winner(self) -> str | None:
        result = self.game.results.get(ONLY)
        return result.winner if result else None

    @property
    def seconds(self) -> float:
        return self.game.played - self._played

    def times(self, code: str) -> list[float]:
        return [beat.t for beat in self.beats if beat.verdict.code == code]
