"""The walks that simulated players take."""

from hub.games.psychostalker.players.paths import Paths
from hub.games.psychostalker.rules.venue import venue_of
from props.gamefile import read_game
from tests.hubs import GAMES

VENUE = venue_of(read_game(GAMES / "theatre.toml").game)


def walked(start, escaped=False, barred=(), shunned=()):
    paths = Paths(VENUE, start, escaped, barred, shunned)
    return {place: paths.route(place)[::-1] for ring in paths.rings() for place in ring}


def test_a_route_is_the_shortest_that_avoids_the_barred_doors_and_shunned_places():
    routes = walked("room-101", barred={"door-101", "door-201", "exit-east"}, shunned={"stairs"})
    assert [way.door for way in routes["room-202"]] == ["door-101", "theatre-low", "theatre-top", "door-202"]
    assert [way.door for way in routes["quad"]] == ["door-101", "exit-west"]
    assert routes["room-101"] == []
    assert {"room-201", "stairs"}.isdisjoint(routes)


def test_only_one_who_has_escaped_walks_on_outside():
    assert "library" not in walked("hall-1")
    assert [way.to for way in walked("hall-1", escaped=True)["library"]] == ["quad", "library"]
