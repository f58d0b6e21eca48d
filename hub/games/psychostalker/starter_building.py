"""A building from a few words: floors, ranges of rooms, stairs and exits."""

import re
from dataclasses import dataclass
from itertools import pairwise

from props.errors import InvalidInputError, quoted
from props.gamefile.fields import Document, id_from

MOST_ROOMS = 900
MOST_WAYS = 20
ROOMS_A_FLOOR = 4
OUTSIDE = "grounds"

_COMPASS = ("east", "west", "north", "south")
_ROOMS = re.compile(r"(?:(-?[0-9]{1,2}) *: *)?(.+)", re.DOTALL)
_RANGE = re.compile(r"([a-z]?)([0-9]{1,4})([a-z]?)(?: *(?:[-–—]|\.\.|to) *([a-z]?)([0-9]{1,4}))?")


@dataclass(frozen=True)
class Room:
    label: str
    floor: int
    name: str | None = None


@dataclass(frozen=True)
class Building:
    """The `places` and `doors` tables of a game file, and where in them everybody begins."""

    places: Document
    doors: Document
    start: str


def listed(text: str) -> list[str]:
    return [word.strip() for word in re.split("[,;]", text) if word.strip()]


def build(floors: int | None, rooms: str, stairs: str, exits: str) -> Building:
    found = _rooms(rooms) or [
        Room(f"{floor}{n + 1:02}", floor)
        for floor in range(1, (floors or 2) + 1)
        for n in range(ROOMS_A_FLOOR)
    ]
    used = {room.floor for room in found} | set(range(1, (floors or 0) + 1))
    # Many buildings go from the basement straight to the first floor.
    levels = [floor for floor in range(min(used), max(used) + 1) if floor or floor in used]
    if floors and max(levels) > floors:
        raise InvalidInputError(
            f"--rooms: some are on floor {max(levels)}, and --floors is {floors}. Change one of them."
        )
    halls = {floor: f"hall-{_level(floor)}" for floor in levels}
    start = halls[min(levels, key=lambda floor: (floor < 0, abs(floor)))]
    places: Document = {
        hall: {"kind": "hall", "floor": floor, "name": _hall_name(floor)} for floor, hall in halls.items()
    }
    places |= _staircases(_ways(stairs, "--stairs", "stairs"), halls)
    doors: Document = {}
    for room in found:
        places[f"room-{room.label}"] = {"kind": "room", "floor": room.floor} | _named(room.name)
        doors[f"door-{room.label}"] = {"from": halls[room.floor], "to": f"room-{room.label}"} | _named(
            room.name and f"{room.name} door"
        )
    places[OUTSIDE] = {"kind": "outside"}
    for exit_id, name in _ways(exits, "--exits", "exit").items():
        doors[exit_id] = {"from": start, "to": OUTSIDE} | _named(name)
    return Building(places, doors, start)


def _named(name: str | None) -> Document:
    return {"name": name} if name else {}


def _level(floor: int) -> str:
    return f"b{-floor}" if floor < 0 else str(floor)


def _hall_name(floor: int) -> str:
    return {-1: "Basement hall", 0: "Ground floor hall"}.get(floor, f"Floor {_level(floor).upper()} hall")


def _staircases(ways: dict[str, str | None], halls: dict[int, str]) -> Document:
    """Return one place for each flight, so that a floor further away is a longer walk."""
    flights: Document = {}
    for stairs, name in ways.items():
        for lower, upper in pairwise(halls):
            flight: Document = {"kind": "stairs", "joins": [halls[lower], halls[upper]]}
            if len(halls) == 2:
                flights[stairs] = flight | _named(name)
            else:
                called = name or " ".join(reversed(stairs.split("-", 1))).replace("-", " ").capitalize()
                span = f"{_level(lower)}-{_level(upper)}"
                flights[f"{stairs}-{span}"] = flight | _named(f"{called} {span.upper()}")
    return flights


def _ways(text: str, option: str, word: str) -> dict[str, str | None]:
    """Ids from a count or a list of names, each with a name of its own where the id cannot spell it."""
    names = listed(text)
    if len(names) == 1 and re.fullmatch("-?[0-9]{1,9}", names[0]):
        number = int(names[0])
        if number == 1:
            return {word: None}
        names = [*_COMPASS[: max(number, 0)]] if number <= 4 else [str(n + 1) for n in range(min(number, 99))]
    if not 1 <= len(names) <= MOST_WAYS:
        raise InvalidInputError(f"{option}: give a number from 1 to {MOST_WAYS}, or names such as east,west.")
    ways: dict[str, str | None] = {}
    for position, name in enumerate(names, 1):
        label = id_from(name).removeprefix(f"{word}-").removesuffix(f"-{word}") or str(position)
        if f"{word}-{label}" in ways:
            raise InvalidInputError(f"{option}: {quoted(name)} is there twice. Give each its own name.")
        ways[f"{word}-{label}"] = None if name.isascii() else name
    return ways


def _rooms(text: str) -> list[Room]:
    rooms: dict[str, Room] = {}
    for part in listed(text):
        for room in _range(part, len(rooms)):
            if rooms.setdefault(room.label, room) is not room:
                raise InvalidInputError(f"--rooms: room {room.label} is there twice. Give each room once.")
        if len(rooms) > MOST_ROOMS:
            raise InvalidInputError(
                f"--rooms: that is over {MOST_ROOMS} rooms, which is the limit. Check the ranges."
            )
    return list(rooms.values())


def _range(part: str, before: int) -> list[Room]:
    given = _ROOMS.fullmatch(part)
    assert given
    floor, words = int(given[1]) if given[1] else None, given[2]
    numbers = _RANGE.fullmatch(words.lower())
    if not numbers and not re.match(r"\W*[a-z]?\d", words.lower()):
        return [Room(id_from(words) or f"x{before + 1}", 1 if floor is None else floor, words)]
    if not numbers or (numbers[5] and (numbers[3] or numbers[4] not in ("", numbers[1]))):
        raise InvalidInputError(
            f"--rooms: {quoted(part)} is not a room or a range. Write them like 101-106,110,2:Lab."
        )
    letter, first, suffix, _, last = numbers.groups()
    if int(last or first) < int(first):
        raise InvalidInputError(
            f"--rooms: {quoted(part)} runs backwards. Write both numbers whole, like 201-212."
        )
    if floor is None and len(first) >= 3 and int(last or first) // 100 != int(first) // 100:
        raise InvalidInputError(
            f"--rooms: {quoted(part)} spans floors. Give a range for each, like 101-106,201-212."
        )
    if floor is None:
        floor = int(first) // 100 if len(first) >= 3 else {"b": -1, "g": 0}.get(letter, 1)
    return [
        Room(f"{letter}{n:0{len(first)}}{suffix}", floor) for n in range(int(first), int(last or first) + 1)
    ]
