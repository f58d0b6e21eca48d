from hub.games.psychostalker.plan import make_plan
from hub.games.psychostalker.plan.hiding import hiding_list, walk
from hub.games.psychostalker.rules.venue import venue_of
from hub.rules import new_game
from tests.hub.games.psychostalker.sample import SAMPLE

PFAHLER = SAMPLE.game
AS_FILED = venue_of(PFAHLER).as_filed()


def test_the_walk_finishes_each_floor_and_then_goes_outside():
    route = walk(venue_of(PFAHLER))
    assert sorted(route) == sorted(PFAHLER.places)
    floors = [PFAHLER.places[place].floor for place in route if PFAHLER.places[place].floor]
    assert floors == sorted(floors)
    assert route.index("room-202") == route.index("room-201") + 1
    assert all(map(PFAHLER.is_outside, route[-4:]))


def test_from_the_box_everything_but_the_signs_is_hidden_once():
    plan = make_plan(PFAHLER, 1)
    errands = hiding_list(PFAHLER, plan.spots)
    hidden = [(task.prop, stop.place) for stop in errands.hide for task in stop.tasks]
    site = venue_of(PFAHLER).site
    assert sorted(hidden) == sorted((prop, site(spot)) for prop, spot in plan.spots.items() if site(spot))
    assert len(hidden) == len(PFAHLER.props) - 5 - len(venue_of(PFAHLER).boxed)
    assert not errands.collect


def test_after_a_round_only_what_has_moved_is_listed():
    chase = new_game(PFAHLER)
    assert hiding_list(PFAHLER, AS_FILED, chase.spots).lines() == ["Nothing has to move."]
    for given in (
        {"do": "start"},
        {"do": "attach", "prop": "key-gold", "door": "exit-east"},
        {"do": "take", "player": "ana", "prop": "brick"},
        {"do": "pass", "player": "ben", "door": "exit-east"},
    ):
        assert chase.decide(1, given).ok
    assert hiding_list(PFAHLER, AS_FILED, chase.spots).lines() == [
        "Collect, in this order:",
        "  1. The players: the brick, from Ana",
        "  2. The entrance hall: the gold key, from the east exit; Ben's exit sign, from the east exit",
        "Hide, in this order:",
        "  1. The observatory: the gold key",
        "  2. The auditorium: the brick",
    ]
