"""The search, against the rule book's own slow way of saying it; and the words that it explains with."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.games.psychostalker.rules.reach import Reach
from hub.games.psychostalker.rules.rows import Spot
from hub.games.psychostalker.rules.venue import venue_of
from props.gamefile import validate
from tests.hub.games.psychostalker.rules.oracle import can_be_had
from tests.hub.games.psychostalker.rules.table import Table

INSIDE = ["a", "b", "c", "d", "e"]
PLACES = [*INSIDE, "yard"]
MAKES = ["tin", "iron", "gold"]


@st.composite
def tangles(draw):
    """A venue with loops, rooms behind rooms and shared makes, and some moves of its keys."""
    pairs = st.tuples(st.sampled_from(INSIDE), st.sampled_from(PLACES)).filter(
        lambda pair: pair[0] != pair[1]
    )
    places = {place: {"kind": "outside" if place == "yard" else "room"} for place in PLACES}
    for one, other in draw(st.lists(pairs, max_size=2)):
        places[one]["joins"] = [other]
    doors = {
        f"d{n}": {"from": a, "to": b}
        for n, (a, b) in enumerate(draw(st.lists(pairs, min_size=4, max_size=8)))
    }
    props = {f"ball-{place}": {"kind": "weapon", "at": place} for place in PLACES}
    for door in doors:
        if make := draw(st.sampled_from([*MAKES, None])):
            props[f"lock-{door}"] = {"kind": "lock", "make": make, "on": door}
    keys = {f"key-{n}": make for n, make in enumerate([*MAKES, "tin"])}
    props |= {
        key: {"kind": "key", "make": make, "at": draw(st.sampled_from(PLACES))} for key, make in keys.items()
    }
    document = {"format": 1, "rules": "psychostalker", "start": "a", "extended": draw(st.booleans())}
    setup = validate(document | {"places": places, "doors": doors, "props": props}, "a tangle")
    moves = []
    for key in draw(st.lists(st.sampled_from(list(keys)), max_size=12)):
        locks = [Spot(on=prop["on"]) for prop in props.values() if "on" in prop and prop["make"] == keys[key]]
        moves.append({key: draw(st.sampled_from([Spot(holder="ana"), *locks, *map(Spot, PLACES)]))})
    return setup, moves


@settings(max_examples=300)
@given(tangles())
def test_the_search_and_its_short_cuts_agree_with_the_rule_book(tangle):
    setup, moves = tangle
    venue = venue_of(setup)
    spots = venue.as_filed()
    reach = Reach(venue, spots)
    for moved in [{}, *moves]:
        after = reach.after(spots, moved)
        had, has = can_be_had(setup, spots), can_be_had(setup, spots | moved)
        assert set(reach.strands(after, spots, moved)) == had - has
        reach, spots = after, spots | moved
        assert set(reach.lost(spots)) == set(setup.props) - has
        assert all(reach.explain(prop, spots).startswith(setup.name_of(prop)) for prop in reach.lost(spots))


def test_ordinary_play_needs_no_new_search(chase):
    reach = chase.game.reach
    chase.do("take", player="ana", prop="key-bronze")
    chase.do("tap", node="door-101", tag="key-bronze")
    chase.do("tap", node="door-101", tag="ana")
    chase.do("take", player="ana", prop="key-silver")
    chase.do("take", player="ana", prop="ball-1")
    chase.do("kill", player="ana")
    assert chase.game.reach is reach


def test_games_of_one_file_share_their_venue(chase):
    assert Table().game.venue is chase.game.venue is chase.game.copy().venue


@pytest.mark.parametrize(
    ("prop", "where", "why"),
    [
        ("key-bronze", {"at": "room-101"}, "the bronze key would be behind the bronze lock"),
        (
            "key-bronze",
            {"at": "room-201"},
            "the bronze key would be behind the silver lock, whose key is behind the bronze lock",
        ),
        ("lock-bronze", {"on": "door-102"}, "the bronze key would be behind the bronze lock"),
        (
            "lock-east",
            {"on": "door-102"},
            "the gold key would be behind the silver lock, whose key is behind the bronze lock, "
            "whose key is behind the gold lock (east)",
        ),
        ("ball-1", {"at": "quad"}, "ball 1 would be outside, from where nobody comes back"),
    ],
)
def test_a_refused_drop_explains_the_chain(chase, prop, where, why):
    chase.do("kill", player="ben")
    chase.do("take", player="ben", prop=prop)
    assert chase.do("drop", player="ben", prop=prop, **where).message == f"Not there: {why}."


def test_a_stranding_is_one_alert_that_explains_the_chain(chase):
    chase.do("place", prop="key-bronze", at="room-201")
    assert chase.alerts() == [
        "The bronze key is behind the silver lock, whose key is behind the bronze lock. "
        "2 other props are out of reach too."
    ]


@pytest.mark.parametrize(
    ("patch", "why"),
    [
        ({"props": {"key-silver": None}}, "The gold key is behind the silver lock, which has no key."),
        (
            {"props": {"key-silver": {"at": None}}},
            "behind the silver lock, whose key is not placed anywhere.",
        ),
        ({"places": {"stairs": {"joins": ["hall-1"]}}}, "is in Second floor hall, to which no way leads."),
    ],
)
def test_the_check_explains_the_chain(patch, why):
    assert any(why in error.message for error in Table(**patch).game.check().errors)


def test_a_very_long_chain_is_cut_short():
    count = 30
    table = Table(
        places={f"cell-{n}": {"kind": "room", "floor": 1} for n in range(count)},
        doors={f"gate-{n}": {"from": "hall-1", "to": f"cell-{n}"} for n in range(count)},
        props={f"l{n}": {"kind": "lock", "make": f"m{n}", "on": f"gate-{n}"} for n in range(count)}
        | {f"k{n}": {"kind": "key", "make": f"m{n}", "at": f"cell-{(n + 1) % count}"} for n in range(count)},
    )
    told = table.game.reach.explain("k0", table.game.spots)
    assert told.count("whose key") == 7
    assert told.endswith("and so on")
