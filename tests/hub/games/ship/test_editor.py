from io import BytesIO

import pytest

from tests.hub.app.library.libraries import HEADERS, desk_library
from tests.hubs import GAMES


@pytest.fixture
def voyage(tmp_path):
    with desk_library(tmp_path / "library") as organiser:
        yield organiser.bring(GAMES / "ship-cast.toml")


def places(voyage, *items):
    found = voyage.draft.valid_game().items
    return [(found[item].owner, found[item].at or found[item].in_) for item in items]


def test_a_removed_passengers_things_are_lost_property_and_can_be_given_again(voyage):
    voyage.do("remove", keys=["players", "ada"])
    assert places(voyage, "sabre", "valise", "diary") == [(None, "safe"), (None, "safe"), (None, "valise")]
    voyage.set("items.valise.owner", "cy")
    assert places(voyage, "valise", "diary") == [("cy", "person"), ("cy", "valise")]


def test_a_removed_bag_leaves_its_contents_where_it_was(voyage):
    voyage.set("items.valise.in", "room")
    voyage.do("remove", keys=["items", "valise"])
    assert places(voyage, "diary") == [("ada", "room")]


@pytest.mark.parametrize(
    ("keys", "typed", "place"),
    [
        ("items.locket.owner", "bo", ("bo", "person")),
        ("items.cloak.owner", "cy", ("cy", "room")),
        ("items.diary.owner", "cy", ("cy", "person")),
        ("items.cloak.at", "The bridge", (None, "The bridge")),
        ("items.tonic.in", "Satchel", ("bo", "satchel")),
    ],
)
def test_one_field_is_enough_to_move_an_item(voyage, keys, typed, place):
    voyage.set(keys, typed)
    assert places(voyage, keys.split(".")[1]) == [place]


def test_a_bag_can_be_named_by_its_name(voyage):
    voyage.set("items.valise.name", "Carpet bag")
    voyage.set("items.tonic.in", "carpet BAG")
    assert places(voyage, "tonic") == [("ada", "valise")]


@pytest.mark.parametrize(
    ("page", "sheet", "section"),
    [
        ("items", "Name,Attack\nRope,1", "items"),
        ("players", "Name,Attack\nRope,1", "players"),
        ("players", "Item,Owner\nRope,Ada", "items"),
    ],
)
def test_a_sheet_is_read_as_its_page_or_its_headings_suggest(voyage, page, sheet, section):
    address = voyage.page(page).partition('data-preview="')[2].partition('"')[0]
    form = {"roster": (BytesIO(sheet.encode()), "sheet.csv")}
    shown = voyage.organiser.client.post(address, data=form, headers=HEADERS).json
    assert (shown["section"], shown["problems"], shown["changes"][0]["name"]) == (section, [], "Rope")
