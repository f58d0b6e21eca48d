from itertools import combinations
from random import Random

import pytest

from hub.games.puzzles.web.layout import HEIGHT, WIDTH, WIN, graph_of
from props.gamefile import validate
from tests.hub.games.puzzles.rooms import idols


def room_of(afters):
    puzzles = {name: {"kind": "manual", "after": after} for name, after in afters.items()}
    return validate({"format": 1, "rules": "puzzles", "puzzles": puzzles}, "a room")


@pytest.mark.parametrize("seed", range(20))
def test_boxes_are_in_the_picture_apart_and_in_the_order_of_play(seed):
    chance = Random(seed)
    room = room_of({f"p{n}": [f"p{m}" for m in range(n) if chance.random() < 0.15] for n in range(25)})
    graph = graph_of(room)
    boxes = {box.id: box for box in graph.boxes}
    assert all(
        0 <= box.x <= graph.width - WIDTH and 0 <= box.y <= graph.height - HEIGHT for box in graph.boxes
    )
    assert all(one.x != two.x or abs(one.y - two.y) > HEIGHT for one, two in combinations(graph.boxes, 2))
    links = {(first, name) for name, puzzle in room.puzzles.items() for first in puzzle.after}
    assert {(arrow.first, arrow.then) for arrow in graph.arrows if arrow.then != WIN} == links
    assert all(boxes[first].x < boxes[then].x for first, then in links)


def test_only_the_last_required_puzzles_lead_to_the_win():
    assert {arrow.first for arrow in graph_of(idols()).arrows if arrow.then == WIN} == {"lid", "word"}


@pytest.mark.parametrize("afters", [{}, {"a": ["a"]}, {"a": ["b"], "b": ["a"], "c": [], "d": ["a", "c"]}])
def test_a_room_that_cannot_be_won_is_drawn_too(afters):
    assert [box.id for box in graph_of(room_of(afters)).boxes] == list(afters)
