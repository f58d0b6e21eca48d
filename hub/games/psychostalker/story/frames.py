"""What the map shows: everything at the start, and from then on only what changes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.story.reading import played, stalker_of
from hub.storage.entry import Entry

Look = tuple[str | None, ...]


class Frame(NamedTuple):
    at: float
    looks: dict[str, Look | None]
    """By `people/ID`, `doorways/ID` or `spots/ID`. None for what has left the game."""


class Film:
    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._shown: dict[str, Look | None] = {}

    def note(self, entry: Entry, game: ChaseRound) -> None:
        looks = _looks(game, _changed(entry, game) if self.frames else _everything(game))
        if entry.verdict.code == "killed":
            # The rules move only the victim, but it takes a touch.
            place = next(look[0] for name, look in looks.items() if look and name.startswith("people/"))
            looks[f"people/{stalker_of(entry, game)}"] = (place, "stalker", None)
        self._add(game, looks)

    def close(self, game: ChaseRound) -> None:
        """End the frames. A round that never started gets one, of its set-up."""
        if not self.frames:
            self._add(game, _looks(game, _everything(game)))

    def _add(self, game: ChaseRound, looks: dict[str, Look | None]) -> None:
        if news := {name: look for name, look in looks.items() if self._shown.get(name) != look}:
            self._shown.update(news)
            self.frames.append(Frame(played(game), news))


def _everything(game: ChaseRound) -> Iterator[tuple[str, str]]:
    return ((table.name, key) for table in (game.people, game.doorways, game.spots) for key in sorted(table))


def _changed(entry: Entry, game: ChaseRound) -> Iterator[tuple[str, str]]:
    for change in entry.changes:
        if change.table in (game.people.name, game.doorways.name, game.spots.name):
            yield change.table, change.key
        elif change.table in (game.retreats.name, game.slain.name):
            yield game.people.name, change.key or game.stalker


def _looks(game: ChaseRound, rows: Iterable[tuple[str, str]]) -> dict[str, Look | None]:
    return {f"{table}/{key}": _look(game, table, key) for table, key in rows}


def _look(game: ChaseRound, table: str, key: str) -> Look | None:
    if key not in game.tables[table]:
        return None
    if table == game.people.name:
        person = game.people[key]
        return (
            None if person.role == "gone" or key in game.slain else (person.at, person.role, _mood(game, key))
        )
    if table == game.doorways.name:
        door = game.doorways[key]
        state = "ajar" if door.ajar else "locked" if door.locked else "unlocked"
        return (state, game.venue.makes.get(door.lock or ""))
    spot = game.spots[key]
    # What hangs on a door is shown by the door.
    return None if game.venue.kinds[key] == "sign" or spot.on else (spot.at, spot.holder)


def _mood(game: ChaseRound, player: str) -> str | None:
    person = game.people[player]
    if person.role == "stalker":
        return "retreating" if game.retreat_of(player) else None
    return "escaped" if person.escaped and person.role == "victim" else None
