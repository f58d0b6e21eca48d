"""What the drawing tools do to the game file."""

from collections.abc import Iterator
from typing import Any

from hub.games.psychostalker.drawing.boxes import LARGEST, SMALLEST, Box, Point
from hub.games.psychostalker.drawing.layout import SIZES, Layout
from hub.games.psychostalker.drawing.sheets import outer_point
from hub.games.psychostalker.editor.floors import floor_in
from hub.games.psychostalker.editor.planning import lock_for_exit
from hub.games.psychostalker.editor.things import chase_of
from hub.web.editor import Change, Draft
from hub.web.editor.editing import remove_thing
from hub.web.editor.parts import Action, Given
from props.errors import InvalidInputError
from props.gamefile.edits import diff, merge
from props.gamefile.fields import Document, free_id, numbered


class _Drafting:
    """Builds up one change. It first stores the box of each place that has none, so that none moves."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.setup = draft, chase_of(draft)
        self.layout, self.taken = Layout(self.setup), draft.ids
        self.document = draft.document
        unfixed = (place_id for place_id, place in self.layout.inside.items() if not place.box)
        self.put({"places": {place_id: {"box": list(self.layout.boxes[place_id])} for place_id in unfixed}})

    def put(self, patch: Document) -> None:
        self.document = merge(self.document, patch)

    def done(self, said: str, *show: str) -> Change:
        return Change(diff(self.draft.document, self.document), said, show)

    def place(self, given: object, *, inside: bool = True) -> str:
        if not isinstance(given, str) or given not in (self.layout.inside if inside else self.setup.places):
            raise InvalidInputError("Point at a hall, a room or stairs.")
        return given

    def name(self, place_id: str) -> str:
        return self.setup.name_of(place_id, "places")

    def new_id(self, word: str) -> str:
        self.taken.add(made := next(numbered(word, self.taken)))
        return made

    def add_door(self, one: str, other: str, other_name: str) -> str:
        names = {
            door.get("name") for door in self.document.get("doors", {}).values() if isinstance(door, dict)
        }
        name = f"{other_name[:190]} door"
        name = next(each for n in range(1, len(names) + 2) if (each := name + f" {n}" * (n > 1)) not in names)
        door_id = self.new_id("door")
        self.put({"doors": {door_id: {"from": one, "to": other, "name": name}}})
        return door_id

    def join(self, one: str, other: str) -> None:
        joins = self.document["places"][one].get("joins", [])
        self.put({"places": {one: {"joins": [*([joins] if isinstance(joins, str) else joins), other]}}})

    def connect_to_neighbours(self, place_id: str, kind: str, name: str, box: Box, floor: int) -> None:
        """Give a room one door, from a hall if one touches it. Join halls and stairs to each other."""
        near = [other for other in self._touching(box, floor) if other != place_id]
        kinds = {other: self.setup.places[other].kind for other in self.layout.inside}
        if kind == "room":
            for other in sorted(near, key=lambda other: kinds[other] != "hall")[:1]:
                self.add_door(other, place_id, name)
            return
        position = self.layout.numbers.index(floor) if floor in self.layout.numbers else 0
        for next_floor in self.layout.numbers[max(position - 1, 0) : position + 2]:
            wanted = "hall" if kind == "stairs" else "stairs"
            near += [o for o in self._touching(box, next_floor) if kinds[o] == wanted and o not in near]
        for other in near:
            if kinds[other] != "room":
                self.join(*((other, place_id) if kinds[other] == "stairs" else (place_id, other)))
            elif not self.layout.ways[other]:
                self.add_door(place_id, other, self.name(other))

    def _touching(self, box: Box, floor: int) -> Iterator[str]:
        """Yield the places that share a wall with the box or lie under it, the longest wall first."""
        walls = {other: box.shared_wall(self.layout.boxes[other]) for other in self.layout.on(floor)}
        lengths = {other: wall.length if wall else 0 for other, wall in walls.items()}
        for other in sorted(lengths, key=lambda other: -lengths[other]):
            if lengths[other] or box.overlaps(self.layout.boxes[other]):
                yield other


def draw(draft: Draft, given: Given) -> Change:
    """Add a place of this `kind` to a `floor`: at `box`, or wherever there is room `beside` another."""
    work, kind, floor = _Drafting(draft), str(given.get("kind")), floor_in(given)
    if kind not in SIZES:
        raise InvalidInputError(f"kind: give one of {', '.join(SIZES)}.")
    box = (
        _box(given["box"])
        if "box" in given
        else work.layout.free_box(kind, [floor], str(given.get("beside")))
    )
    place_id = work.new_id(kind)
    floored = {} if kind == "stairs" else {"floor": floor}
    work.put({"places": {place_id: {"kind": kind, **floored, "box": list(box)}}})
    # With a second floor, the file must say which floor every place is on.
    for other, place in work.layout.inside.items() if floor != 1 else ():
        if place.floors and "floor" not in place.model_fields_set:
            work.put({"places": {other: {"floor": 1}}})
    name = place_id.replace("-", " ").capitalize()
    work.connect_to_neighbours(place_id, kind, name, box, floor)
    return work.done(f"Added {name}", "places", place_id)


def arrange(draft: Draft, given: Given) -> Change:
    """Give a `place` another `box`, or a `door` another `point`."""
    work = _Drafting(draft)
    if (door_id := str(given.get("door"))) in work.setup.doors:
        work.put({"doors": {door_id: {"point": list(_point(given.get("point")))}}})
        return work.done(f"Moved {work.setup.name_of(door_id, 'doors')}", "doors", door_id)
    place_id, box = work.place(given.get("place")), _box(given.get("box"))
    old = work.layout.boxes[place_id]
    work.put({"places": {place_id: {"box": list(box)}}})
    for door_id, door in work.setup.doors.items():
        if door.from_ == place_id and door.point and work.setup.is_exit(door_id):
            x = box.x + round((door.point[0] - old.x) * box.width / old.width)
            y = box.y + round((door.point[1] - old.y) * box.height / old.height)
            work.put({"doors": {door_id: {"point": list(_point([x, y]))}}})
    if not work.layout.ways[place_id]:
        work.connect_to_neighbours(
            place_id, work.setup.places[place_id].kind, work.name(place_id), box, floor_in(given)
        )
    return work.done(f"Moved {work.name(place_id)}", "places", place_id)


def connect(draft: Draft, given: Given) -> Change:
    """Make a door, or with the `kind` "opening" an open way, between the places `from` and `to`."""
    work = _Drafting(draft)
    one, other = (work.place(given.get(end), inside=False) for end in ("from", "to"))
    if one == other:
        raise InvalidInputError("That is the same place twice. Point at the place on the other side.")
    outside = [end for end in (one, other) if work.setup.is_outside(end)]
    if given.get("kind") == "opening":
        if len(outside) == 1:
            raise InvalidInputError("The only way out of the building is an exit. Use the Exit tool.")
        if other in work.setup.places[one].joins or one in work.setup.places[other].joins:
            raise InvalidInputError("Those two are open to each other already.")
        work.join(one, other)
        return work.done(f"Opened {work.name(one)} to {work.name(other)}", "places", one)
    if outside:
        return add_exit(draft, {"place": other if one in outside else one, "to": outside[0]})
    door_id = work.add_door(one, other, work.name(other))
    wall = work.layout.boxes[one].shared_wall(work.layout.boxes[other])
    if wall and other in work.layout.ways[one]:
        # The middle of the wall is taken.
        work.put({"doors": {door_id: {"point": [int(n) for n in wall.nearest((wall.start, wall.start))]}}})
    return work.done(f"Added a door to {work.name(other)}", "doors", door_id)


def add_exit(draft: Draft, given: Given) -> Change:
    """Make a locked exit from a `place`: in the wall nearest to `point`, or in one with nothing behind it."""
    work = _Drafting(draft)
    place_id, setup = work.place(given.get("place")), work.setup
    taken = [door.point for door in setup.doors.values() if door.point and door.from_ == place_id]
    point = _point(given["point"]) if "point" in given else outer_point(work.layout, place_id, taken)
    wall = work.layout.boxes[place_id].wall_towards(point)
    outside = next((p for p in (str(given.get("to")), *setup.places) if setup.is_outside(p)), None)
    if outside is None:
        outside = free_id("grounds", work.taken)
        work.put({"places": {outside: {"kind": "outside"}}})
    door_id = free_id(f"exit-{wall.side}", work.taken)
    door = {"from": place_id, "to": outside, "point": [int(n) for n in wall.nearest(point)]}
    if door_id != f"exit-{wall.side}":
        door["name"] = f"{wall.side.capitalize()} exit {door_id.rpartition('-')[2]}"
    work.put({"doors": {door_id: door}} | lock_for_exit(draft, door_id))
    return work.done(f"Added an exit from {work.name(place_id)}, with a lock", "doors", door_id)


def set_node(draft: Draft, given: Given) -> Change:
    """Give a `door` a node, or take it away."""
    door_id, is_on = str(given.get("door")), given.get("value") is True
    if door_id not in draft.things("doors"):
        raise InvalidInputError("That door has been removed.")
    if not is_on:
        return remove_thing(draft, "nodes", door_id)
    return Change({"nodes": {door_id: {"role": "door"}}}, f"Gave {draft.name_of('doors', door_id)} a node")


def swap_ends(draft: Draft, given: Given) -> Change:
    """Make a `door` lock from its other side."""
    if (door := chase_of(draft).doors.get(door_id := str(given.get("door")))) is None:
        raise InvalidInputError("That door has been removed.")
    return Change({"doors": {door_id: {"from": door.to, "to": door.from_}}}, "Turned the door round")


def _numbers(given: Any, count: int, what: str) -> list[int]:
    if not isinstance(given, list) or len(given) != count or any(type(n) is not int for n in given):
        raise InvalidInputError(f"{what}: give {count} whole numbers.")
    return [min(max(n, 0), LARGEST) for n in given]


def _point(given: object) -> Point:
    x, y = _numbers(given, 2, "point")
    return x, y


def _box(given: object) -> Box:
    x, y, width, height = _numbers(given, 4, "box")
    width, height = max(width, SMALLEST), max(height, SMALLEST)
    return Box(min(x, LARGEST - width), min(y, LARGEST - height), width, height)


ACTIONS: dict[str, Action] = {
    "draw": draw,
    "arrange": arrange,
    "connect": connect,
    "exit": add_exit,
    "node": set_node,
    "swap": swap_ends,
}
