"""The rounds in a data directory, each as it ended, and who may read them."""

import threading
from datetime import datetime
from typing import Any, NamedTuple

from hub.rules.game import ONLY, Game
from hub.rules.viewer import Viewer
from hub.storage import history
from hub.storage.rounds import Rounds
from hub.storage.store import Journal
from hub.story.teller import storyteller_of

MOST_STORIES = 3


class Round(NamedTuple):
    number: int
    began: datetime
    game: Game[Any]
    is_past: bool

    @property
    def confirmed(self) -> bool:
        return self.game.phases[ONLY].confirmed

    def is_open_to(self, viewer: Viewer) -> bool:
        """Return whether the game has no secrets left from this viewer. Some games keep them for ever."""
        return self.game.sees_all(viewer)

    def has_story_for(self, viewer: Viewer) -> bool:
        """Return whether the viewer may read the story. An unfinished round's is for those who saw it all."""
        return self.is_open_to(viewer) and (self.confirmed or self.is_past)


def began(journal: Journal) -> datetime:
    return datetime.fromtimestamp(journal.fact("created")).astimezone()


class Archive:
    """Reads rounds and their stories from the disk, each once, since everyone opens a story together."""

    def __init__(self, rounds: Rounds) -> None:
        self._rounds = rounds
        self._lock = threading.Lock()
        self._read: dict[int, Round] = {}
        self._stories: dict[tuple[int, int], tuple[Round, Any]] = {}

    def round(self, number: int, in_play: Game[Any] | None = None) -> Round:
        """Return a round as it ended. `in_play`, a snapshot of the current round, saves reading that.

        Raises PfahlerError for a damaged journal.
        """
        with self._lock:
            is_past = number < max(self._forget_deleted())
            found = self._read.get(number)
            if found and in_play and not is_past:
                return found._replace(game=in_play)
            if not (found and found.is_past):
                with self._rounds.read(number) as journal:
                    found = self._read[number] = Round(
                        number, began(journal), history.reopen(journal), is_past
                    )
            return found

    def story(self, number: int) -> tuple[Round, Any]:
        """Return a round's story, and the round as it was when that was read."""
        with self._lock, self._rounds.read(number) as journal:
            numbers = self._forget_deleted()
            key = (number, journal.last_line())
            if key not in self._stories:
                if len(self._stories) == MOST_STORIES:
                    del self._stories[next(iter(self._stories))]
                game = history.reopen(journal)
                story = storyteller_of(game).tell(journal)
                self._stories[key] = (Round(number, began(journal), game, False), story)
            found, story = self._stories[key]
            return found._replace(is_past=number < max(numbers)), story

    def _forget_deleted(self) -> list[int]:
        numbers = self._rounds.numbers()
        self._read = {number: found for number, found in self._read.items() if number in numbers}
        self._stories = {key: told for key, told in self._stories.items() if key[0] in numbers}
        return numbers
