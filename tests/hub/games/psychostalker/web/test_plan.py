from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from hub.games.psychostalker.starter_building import build
from hub.games.psychostalker.web.plan import MOST_A_SIDE, plan_of
from props.gamefile import read_game, validate
from tests.hub.games.psychostalker.sample import SAMPLE
from tests.hub.games.psychostalker.web.desk import THEATRE


def venue(places, doors, start):
    game = {"format": 1, "title": "A test", "rules": "psychostalker", "start": start}
    return validate(game | {"places": places, "doors": doors}, "a test")


def drawn(plan):
    def suite(space):
        return [space, *(inner for next_ in space.inner for inner in suite(next_))]

    spaces = list(plan.outside)
    for wing in (wing for floor in plan.floors for wing in floor.wings):
        spaces += [wing.hall, *wing.west, *wing.east]
        spaces += [room for space in wing.north + wing.south for room in suite(space)]
    return spaces


@st.composite
def venues(draw):
    kinds = [
        "hall",
        *draw(st.lists(st.sampled_from(["hall", "room", "room", "stairs", "outside"]), max_size=14)),
    ]
    ids = [f"place-{n}" for n in range(len(kinds))]
    places = {place: {"kind": kind} for place, kind in zip(ids, kinds, strict=True)}
    for place, table in places.items():
        if table["kind"] in ("hall", "room"):
            table["floor"] = draw(st.integers(0, 1))
        table["joins"] = sorted(draw(st.sets(st.sampled_from(ids), max_size=1)) - {place})
    doors = {}
    for one, other in draw(st.lists(st.tuples(st.sampled_from(ids), st.sampled_from(ids)), max_size=20)):
        if one != other and (places[one]["kind"] != "outside" or places[other]["kind"] == "outside"):
            doors[f"door-{len(doors)}"] = {"from": one, "to": other}
    return venue(places, doors, ids[0])


@settings(max_examples=150)
@given(venues())
def test_any_venue_has_each_place_and_door_drawn_once(setup):
    spaces = drawn(plan_of(setup))
    assert Counter(space.place for space in spaces if space.place) == Counter(setup.places.keys())
    assert Counter(door.id for space in spaces for door in space.doors) == Counter(setup.doors.keys())


def test_a_room_behind_a_room_is_drawn_there_and_stairs_keep_their_end():
    plan = plan_of(SAMPLE.game)
    assert [floor.number for floor in plan.floors] == [4, 3, 2, 1]
    lab = next(space for space in drawn(plan) if space.place == "room-201")
    assert [space.place for space in lab.inner] == ["room-202"]
    assert {floor.wings[0].west[0].name for floor in plan.floors} == {"the main stairs"}


def test_a_room_on_two_floors_has_each_door_on_its_own_floor():
    upper, lower = (floor.wings[0] for floor in plan_of(read_game(THEATRE).game).floors)
    theatres = [it for wing in (upper, lower) for it in wing.north + wing.south if it.name == "the theatre"]
    assert [(it.place, it.note, [door.id for door in it.doors]) for it in theatres] == [
        (None, "see floor 1", ["theatre-top"]),
        ("theatre", "", ["theatre-low"]),
    ]


def test_thirty_rooms_are_drawn_as_stretches_of_one_corridor():
    building = build(None, "101-130,201-230", "2", "2")
    top = plan_of(venue(building.places, building.doors, building.start)).floors[0]
    assert all(wing.width <= MOST_A_SIDE for wing in top.wings)
    rooms = [space.place for wing in top.wings for space in wing.north + wing.south]
    assert rooms == [f"room-{number}" for number in range(201, 231)]


def test_a_long_chain_of_rooms_says_how_the_far_ones_are_reached():
    places = {"room-0": {"kind": "hall"}} | {f"room-{n}": {"kind": "room"} for n in range(1, 600)}
    doors = {f"door-{n}": {"from": f"room-{n - 1}", "to": f"room-{n}"} for n in range(1, 600)}
    last = next(
        space for space in drawn(plan_of(venue(places, doors, "room-0"))) if space.place == "room-599"
    )
    assert last.doors[0].note == "from Room 598"
