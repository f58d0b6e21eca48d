from itertools import combinations

import pytest

from hub.games import spec_of
from hub.games.psychostalker.drawing.layout import Layout
from hub.games.psychostalker.drawing.sheets import sheets_of
from hub.starter import starter_of
from props.gamefile import parse_game, read_game
from tests.hubs import SMALL


def started(**options):
    return parse_game(starter_of("psychostalker").write(None, 3, 0, **options), "new").game


@pytest.mark.parametrize(
    "make",
    [
        lambda: spec_of("psychostalker").read_sample().game,
        lambda: read_game(SMALL).game,
        lambda: started(rooms=("B1-B3,101-130,201-202",), stairs="4", exits="7"),
        lambda: started(rooms=("1:1-900",)),
    ],
    ids=["sample", "small", "ragged", "largest"],
)
def test_a_typed_building_is_laid_out_with_every_place_and_door_and_no_overlap(make):
    setup = make()
    sheets = sheets_of(Layout(setup))
    firsts = [space.id for sheet in sheets for space in sheet.spaces if space.is_first]
    assert sorted(firsts) == sorted(place for place in setup.places if not setup.is_outside(place))
    assert sorted(way.id for sheet in sheets for way in sheet.ways if way.kind != "opening") == sorted(
        setup.doors
    )
    for sheet in sheets:
        assert not any(one.box.overlaps(other.box) for one, other in combinations(sheet.spaces, 2))
        assert all(0 <= number <= 1000 for space in sheet.spaces for number in space.box)


def test_in_the_sample_every_door_is_in_a_wall_that_its_two_places_share():
    sheets = sheets_of(Layout(spec_of("psychostalker").read_sample().game))
    assert [way.id for sheet in sheets for way in sheet.ways if way.reaches or way.note] == []
