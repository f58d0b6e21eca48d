"""Replacing one lost tag leaves a thing's other tags alone."""

import pytest

from props.errors import InvalidInputError
from tests.hub.web.pages.reading import words
from tests.hubs import SMALL, DeskHub

FIRST, SECOND, NEW = "5A000001", "045A0000000002", "C0000001"


@pytest.fixture
def desk(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as desk:
        yield desk


def tags(desk):
    return desk.referee.setup.players["sam"].tags


def test_the_next_tap_takes_the_place_of_the_lost_tag_alone(desk):
    assert f"Sam, tag 1 of 2 ({FIRST})" in words(desk.client().get("/setup"))
    desk.do("enrolling", on=True, thing="sam", instead_of=1)
    assert "belongs to Sam, as tag 2 of 2" in desk.do("tap", node="door-101", uid=SECOND).message
    assert desk.do("tap", node="door-101", uid=NEW).code == "enrolled"
    assert (tags(desk), desk.referee.snapshot().state()["enrolling"]) == ((NEW, SECOND), None)
    desk.do("undo", line=3)
    assert tags(desk) == (FIRST, SECOND)


def test_a_lost_tag_that_turns_up_stays(desk):
    assert desk.do("enrol", thing="sam", uid=FIRST, instead_of=1).ok
    assert tags(desk) == (FIRST, SECOND)


def test_replace_still_leaves_only_the_new_tag(desk):
    desk.do("enrol", thing="sam", uid=NEW, replace=True)
    assert tags(desk) == (NEW,)


@pytest.mark.parametrize(("thing", "problem"), [("sam", "Sam has no tag 3"), (None, "say whose tag")])
def test_a_tag_that_there_is_not_cannot_be_replaced(desk, thing, problem):
    with pytest.raises(InvalidInputError, match=problem):
        desk.do("enrolling", on=True, thing=thing, instead_of=3)
