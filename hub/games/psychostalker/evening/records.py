"""What each round of an evening leaves behind, read from its journal."""

import threading
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.story.reading import bearer_of_wand, stalker_of, thrower_of
from hub.rules.game import ONLY
from hub.storage import history
from hub.storage.rounds import Rounds
from hub.storage.store import Journal
from props.errors import PfahlerError


class Record(NamedTuple):
    number: int
    game: ChaseRound
    """As the round ended, or now stands."""
    deeds: Mapping[str, Counter[str]]
    """How often each player did each thing that scores, by its key in `[scores]`."""

    @property
    def was_played(self) -> bool:
        return self.game.phase != "setup"

    @property
    def is_confirmed(self) -> bool:
        return self.game.phases[ONLY].confirmed

    @property
    def players(self) -> list[str]:
        """Those who took part."""
        return [player for player, listed in self.game.setup.players.items() if listed.role != "out"]


def read_record(number: int, journal: Journal) -> Record | None:
    """Return a round's record, or None if it is a round of another game."""
    game = history.opening(journal)
    if not isinstance(game, ChaseRound):
        return None
    deeds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    killers: dict[str, str] = {}
    for entry, moving in history.walk(journal):
        assert isinstance(moving, ChaseRound)
        game, code = moving, entry.verdict.code
        if code == "killed":
            victim = next(
                c.key for c in entry.changes if c.table == game.people.name and c.new.role == "zombie"
            )
            killers[victim] = stalker_of(entry, game)
        elif code == "hit" and (thrower := thrower_of(entry, game)):
            deeds[thrower]["hit"] += 1
        elif code == "stalker_slain" and (bearer := bearer_of_wand(game)):
            deeds[bearer]["wand"] += 1
    for player, person in game.people.items():
        deeds[player]["escape"] += person.escaped
        # Whoever was revived has no time of death, and that kill does not count.
        if person.died is not None and player in killers:
            deeds[killers[player]]["kill"] += 1
    return Record(number, game, dict(deeds))


class Records:
    """The records of a data directory. A past round is read once, and the current one once for each line."""

    def __init__(self, rounds: Rounds) -> None:
        self._rounds = rounds
        self._lock = threading.Lock()
        self._read: dict[int, tuple[int | None, Record | None]] = {}

    def past(self) -> list[Record]:
        """Return the rounds before the current one, oldest first. One that cannot be read is left out."""
        return self._records(None)

    def all(self, last_line: int) -> list[Record]:
        """Return the past rounds and the current one, whose journal has reached this line."""
        return self._records(last_line)

    def unreadable(self) -> list[int]:
        """Return the numbers of the rounds that were left out."""
        with self._lock:
            return sorted(number for number, (_, record) in self._read.items() if record is None)

    def _records(self, last_line: int | None) -> list[Record]:
        with self._lock:
            numbers = self._rounds.numbers()
            self._read = {number: found for number, found in self._read.items() if number in numbers}
            found = [self._record(number, None) for number in numbers[:-1]]
            if last_line is not None:
                found.append(self._record(numbers[-1], last_line))
            return [record for record in found if record]

    def _record(self, number: int, line: int | None) -> Record | None:
        if number not in self._read or self._read[number][0] != line:
            try:
                with self._rounds.read(number) as journal:
                    self._read[number] = line, read_record(number, journal)
            except PfahlerError:
                self._read[number] = line, None
        return self._read[number][1]
