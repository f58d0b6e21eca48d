from io import BytesIO
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.roster.preview import Choices, preview
from props.gamefile import read_game, validate
from props.gamefile.edits import merge
from tests.docs.pages import blocks
from tests.hub.games.ship.rules.crossing import FILE
from tests.hubs import DeskHub

CAST, ITEMS = (Path(__file__).parent / "sheets" / name for name in ("cast.csv", "items.csv"))
EMPTY = validate(merge(FILE.document(), {"players": None, "items": None}), "the empty voyage")


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def read(game, text, section=None):
    return preview(text.encode(), "sheet.csv", game, Choices(section=section))


def imported(game, text, section=None):
    return validate(merge(game.document(), read(game, text, section).confirmed()), "the voyage")


def places(game):
    return {key: (item.owner, item.at or item.in_) for key, item in game.items.items()}


@pytest.fixture
def voyage(tmp_path):
    """A new game with both sheets imported."""
    assert run("new", tmp_path / "voyage", "--rules", "ship").exit_code == 0
    path = tmp_path / "voyage" / "game.toml"
    for more in ([CAST], [ITEMS, "--items"]):
        result = run("roster", path, *more)
        assert result.exit_code == 0, result.output
    return path


def test_the_two_sheets_make_the_voyage_and_a_second_import_changes_nothing(voyage):
    game = read_game(voyage).game
    assert game.locked_until_start
    assert game.document()["players"] == {
        "lady-ashcombe": {"name": "Lady Ashcombe", "played_by": "Ana Reyes", "email": "a@example.org"}
        | {"cabin": "A1", "attack": 1, "evade": 2, "hp": 8, "resources": 4, "faction": "First class"}
        | {"backstory": "Born in Bath.\nLeft in a hurry.", "goals": "Find the will"}
        | {"secrets": "Is not a lady at all", "money": 40},
        "mr-pruitt": {"name": "Mr Pruitt", "played_by": "Ben Cole", "email": "b@example.org"}
        | {"cabin": "C7", "attack": 3, "evade": 1, "hp": 10, "resources": 1, "faction": "Crew"}
        | {"backstory": "Stoker for nine years", "goals": "Reach New York unseen"}
        | {"secrets": "Owes the purser money", "money": 2.5},
    }
    assert game.document()["items"] == {
        "locket": {"name": "Locket", "owner": "lady-ashcombe"},
        "parasol": {"name": "Parasol", "owner": "lady-ashcombe"},
        "revolver": {"name": "Revolver", "owner": "mr-pruitt", "attack": 3, "visible": True}
        | {"attributes": "Five rounds left"},
        "carpet-bag": {"name": "Carpet bag", "owner": "lady-ashcombe", "bag": True},
    }
    assert read(game, CAST.read_text()).patch == read(game, ITEMS.read_text(), "items").patch == {}


@pytest.mark.parametrize(
    "sheet", [ITEMS.read_text(), "Item,Owner\nRope,\n", "Name,Hidden at\nRope,The hold\n"]
)
def test_an_item_sheet_is_not_taken_for_passengers(voyage, sheet):
    voyage.with_name("sheet.csv").write_text(sheet)
    result = run("roster", voyage, voyage.with_name("sheet.csv"))
    assert (result.exit_code != 0, "--items" in result.output) == (True, True)


def test_the_manuals_sheets_are_read_as_it_says():
    cast, items = blocks("ship-cast.md", "csv")
    notes = " ".join(read(EMPTY, cast).notes)
    assert 'Every player can read "Played by" and "Faction"' in notes
    assert 'Only staff can read "Costume"' in notes
    game = imported(imported(EMPTY, cast), items, "items")
    assert [player.fields for player in game.players.values()] == [{"Costume": "Mourning"}, {}]
    assert list(places(game).values())[2:] == [
        ("mr-pruitt", "person"),
        ("lady-ashcombe", "room"),
        ("lady-ashcombe", "carpet-bag"),
        (None, "The saloon"),
    ]
    assert read(game, items, "items").patch == {}
    assert read(game, cast.replace("Costume", "COSTUME")).patch == {}


def test_things_of_one_name_stay_with_their_owners_however_the_sheet_is_sorted():
    game = imported(EMPTY, "Character,Items\nAda,Pistol; Pistol; Safe\nBo,Pistol\n")
    assert list(game.items) == ["pistol", "pistol-2", "my-safe", "pistol-3"]
    after = imported(game, "Name,Owner,Attack\nPistol,Bo,3\nPistol,ada,1\n", "items")
    assert places(after) == places(game)
    assert [item.attack for item in after.items.values()] == [1, 0, 0, 3]


@pytest.mark.parametrize("owner", ["Mr Pruitt", "MR. PRUITT", "mr-pruitt", "Ben Cole"])
def test_an_owner_is_found_by_any_of_his_names(owner):
    game = imported(imported(EMPTY, CAST.read_text()), f"Item,Owner\nShovel,{owner}\n", "items")
    assert game.items["shovel"].owner == "mr-pruitt"


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("Shovel,Pruitt,", 'line 2: owner: there is no passenger "Pruitt". Did you mean "Mr Pruitt"?'),
        ("Shovel,Mr Pruitt,The hold", 'line 2: "The hold" is no envelope or bag of its owner'),
    ],
)
def test_a_row_that_cannot_be_placed_says_why(row, fault):
    [problem] = read(imported(EMPTY, CAST.read_text()), f"Item,Owner,Location\n{row}\n", "items").problems
    assert fault in problem


def test_a_bag_takes_its_contents_to_a_new_owner_and_a_stray_waits_in_the_safe():
    found = places(imported(FILE, "Name,Owner\nValise,Cy\nRope,GM\nSextant,\n", "items"))
    assert [found[item] for item in ("valise", "diary")] == [("cy", "person"), ("cy", "valise")]
    assert found["rope"] == found["sextant"] == (None, "safe")


def test_in_mid_game_an_import_says_what_it_would_change_and_keeps_what_was_played(voyage, tmp_path):
    def upload(text, route="/players/roster/preview", **form):
        sheet = (BytesIO(text.encode()), "sheet.csv")
        return desk.client().post(route, data={"roster": sheet, **form}).json

    ana, ben = "lady-ashcombe", "mr-pruitt"
    with DeskHub(voyage, tmp_path / "data") as desk:
        for given in (
            {"do": "edit", "patch": {"locked_until_start": False, "players": {ana: {"attack": 5}}}},
            *({"do": "badge", "player": player, "on": True} for player in (ana, ben)),
            {"do": "damage", "player": ana, "hp": 3},
            {"do": "give", "player": ana, "item": "locket", "to": ben},
            {"do": "scrap", "item": "parasol"},
            {"do": "pay", "player": ana, "to": ben, "amount": 10},
            {"do": "send", "player": ben, "to": ana, "text": "Thanks"},
        ):
            assert desk.referee.submit(given).verdict.ok
        before = desk.referee.snapshot().state()
        again = CAST.read_text().replace("Parasol,40", "Parasol; Fan,50").replace("Ben Cole", "Cho Park")
        shown = upload(again)
        assert desk.referee.snapshot().state() == before
        assert "has $30.00 by now, and would have $40.00" in repr(shown["notes"])
        assert "Ben Cole can still sign in as Mr Pruitt" in repr(shown["notes"])
        assert "ttack" in repr(shown["changes"])
        assert upload(again, "/players/roster", seen=shown["seen"])["ok"]
        state = desk.referee.snapshot().state()
        assert [state["players"][ana][key] for key in ("hp", "attack", "money", "unread")] == [5, 1, 40, 1]
        owners = {key: item["owner"] for key, item in state["items"].items()}
        assert owners == {"locket": ben, "revolver": ben, "carpet-bag": ana, "fan": ana}
        moved = upload("Name,Owner\nRevolver,Lady Ashcombe\n", section="items")
        assert "Mr Pruitt has Revolver now, and it would go to Lady Ashcombe." in moved["notes"]


def test_removing_on_the_players_page_also_leaves_lost_property(voyage, tmp_path):
    with DeskHub(voyage, tmp_path / "data") as desk:
        assert desk.client().post("/players/mr-pruitt/remove", json={}).json["ok"]
        game = desk.referee.snapshot()
        assert (game.items["revolver"].within, game.name("mr-pruitt")) == ("safe", "Mr Pruitt")
