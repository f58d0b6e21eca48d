"""The Players and Set-up pages: importing with a preview, renaming, removing, and what they remember."""

from io import BytesIO

import pytest
from playwright.sync_api import expect

from hub.last_print import last_print
from tests.browser import check_access, chromium
from tests.hubs import SHIP, SMALL, DeskHub, live_hub, viewer

JSON = {"Accept": "application/json"}


@pytest.fixture
def desk(tmp_path):
    return DeskHub(SMALL, tmp_path / "data")


def upload(desk, content, to="/players/roster", who="gm", **form):
    return desk.client(who).post(to, data={"roster": (BytesIO(content), "r.csv"), **form}, headers=JSON)


def test_uploading_again_says_which_stats_it_replaces(tmp_path):
    desk, sheet = DeskHub(SHIP, tmp_path), b"Name,Attack\nAda,3"
    desk.do("edit", patch={"players": {"ada": {"attack": 7}}})
    shown = upload(desk, sheet, "/players/roster/preview").json
    assert (shown["changes"][0]["details"], desk.referee.setup.players["ada"].attack) == (
        ["attack: from 7 to 3"],
        7,
    )
    desk.do("edit", patch={"players": {"ada": {"attack": 8}}})
    assert upload(desk, sheet, seen=shown["seen"]).status_code == 400
    assert "Ada: attack: from 8 to 3." in upload(desk, sheet).json["message"]


@pytest.mark.parametrize(
    "to", ["/players/roster/preview", "/players/ana/remove", "/players/ana/rename", "/setup/wifi"]
)
def test_a_player_may_not(desk, to):
    assert upload(desk, b"Name\nDee", to, "ana").status_code == 403


def test_two_players_cannot_be_renamed_alike(desk):
    def rename(name):
        return desk.client("gm").post("/players/ana/rename", json={"name": name}, headers=JSON).json

    assert "Another player is called Ben" in rename(" ben ")["message"]
    assert rename("Ana B.")["ok"]
    assert desk.referee.setup.players["ana"].name == "Ana B."


def test_a_player_is_removed_with_her_sign_and_an_undo_brings_both_back(desk):
    client = desk.client("gm")
    assert "also removes" in client.get("/players/ana/change").text
    line = client.post("/players/ana/remove", json={}, headers=JSON).json["line"]
    assert {"ana", "sign-ana"}.isdisjoint(desk.referee.setup.tagged)
    assert client.post("/players/ana/remove", json={}, headers=JSON).status_code == 404
    desk.do("undo", line=line)
    assert {"ana", "sign-ana"} <= desk.referee.setup.tagged.keys()


def test_a_safety_line_can_be_cleared(desk):
    for lines in ({"stop_word": "Red", "phone": "555"}, {"phone": "556", "meeting_point": " "}):
        assert desk.client("gm").post("/setup/safety", json=lines, headers=JSON).json["ok"]
    assert desk.referee.setup.document()["safety"] == {"phone": "556"}


def test_the_address_and_paper_of_the_last_pdf_are_remembered(desk, tmp_path):
    assert desk.client("gm").get("/props.pdf?only=ana&paper=a4&url=10.0.0.7:8080").status_code == 200
    assert last_print(tmp_path / "data") == ("http://10.0.0.7:8080", "a4")
    page = desk.client("gm").get("/setup").text
    assert 'name="url" value="http://10.0.0.7:8080"' in page
    assert 'value="a4" selected' in page


@pytest.mark.slow
def test_a_sheet_is_previewed_mended_and_imported(tmp_path, mosquitto):
    sheet = "Wer,Name,Notiz\nJiří,Team A,<b>x</b>\nDee,Team B,\nCrew,Team C,".encode("cp1250")
    with live_hub(SMALL, tmp_path / "data", mosquitto.address) as hub, chromium() as browser:
        page = browser.open(hub.link(viewer("gm")))
        page.goto("/players")
        form, changes = page.locator("#roster"), page.get_by_role("list", name="What would change")
        form.get_by_label("Or paste rows").fill("Ed\nFlo")
        expect(form).to_contain_text("2 players added")
        form.get_by_label("A file with").set_input_files(
            {"name": "r.csv", "mimeType": "text/csv", "buffer": sheet}
        )
        expect(changes).to_contain_text("Team A")
        expect(form).to_contain_text("<b>x</b>")
        form.get_by_label("Use of Wer").select_option("Name")
        expect(changes).to_contain_text("Jiøí")
        form.get_by_label("If letters look wrong").select_option("cp1250")
        expect(changes).to_contain_text("Jiří")
        form.get_by_text("Rows and options").click()
        form.get_by_role("checkbox", name="Crew").uncheck()
        expect(form).to_contain_text("Line 4 was left out")
        check_access(page)
        assert len(hub.referee.setup.players) == 4
        form.get_by_role("button", name="Import", exact=True).dblclick()
        expect(form).to_contain_text("2 players added. Print the new cards")
        expect(page.locator("#sign-ins")).to_contain_text("Jiří")
        assert [player.name for player in hub.referee.setup.players.values()][4:] == ["Jiří", "Dee"]
