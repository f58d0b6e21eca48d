"""Printing, enrolling, adopting, the roster, and writing it all back."""

from io import BytesIO

import pypdfium2
import pytest
from playwright.sync_api import expect

from nodes.simulated import SimulatedNode
from props.gamefile import parse_game, read_game
from tests.browser import check_access
from tests.hub.games.psychostalker.web.phones import press, told
from tests.hub.web.pages.reading import post, variant, words
from tests.hubs import SMALL, DeskHub, viewer
from tests.parts import until

pytestmark = pytest.mark.slow


def upload(client, content, **form):
    data = {"roster": (BytesIO(content), "players.csv"), **form}
    return client.post("/players/roster", data=data, headers={"Accept": "application/json"})


def test_a_new_node_is_adopted_and_tags_are_enrolled_by_tapping_on_it(hub, browser, tmp_path):
    bare = {prop: {"tags": None} for prop in ("key-bronze", "key-silver", "key-gold")}
    hub.referee.submit({"do": "edit", "patch": {"props": bare}})
    master = browser.open(hub.link(viewer("gm")))
    with SimulatedNode("spare", hub.broker.address_for("spare"), tmp_path / "spare") as node:
        master.goto("/nodes")
        press(master, "Adopt it")
        expect(master.get_by_role("row", name="spare station")).to_contain_text("Online")
        press(master, "Blink spare")
        until(lambda: "identify" in node.flashes, "the node to blink")
        check_access(master)

        master.goto("/setup")
        awaited, last = master.locator("#awaited"), master.locator("#last-enrolled")
        press(master, "Start enrolling")
        expect(awaited).to_have_text("The bronze key")
        node.tap("A0000001")
        expect(last).to_contain_text("already belongs to Ana")
        node.tap("08112233")
        expect(last).to_contain_text("That is a phone")
        node.tap("C0000001")
        expect(awaited).to_have_text("The silver key")
        press(master, "Skip it")
        expect(awaited).to_have_text("The gold key")
        node.tap("C0000003")
        expect(master.locator("#enrol")).to_contain_text("1 tag to go")

        hub.referee.submit({"do": "start"})
        host = browser.open(hub.link(viewer("host")), phone=True)
        host.goto("/setup")
        host.get_by_label("A lost tag").select_option(label="Ana")
        press(host, "Replace")
        expect(host.locator("#awaited")).to_have_text("Ana")
        node.tap("C0000004")
        expect(host.locator("#awaited")).to_have_count(0)

    press(master, "Write to the game file")
    expect(master.locator("#sheet")).to_contain_text("nodes.spare is added")
    press(master, "Save these changes")
    told(master, "game.toml is saved")
    saved = read_game(hub.settings.game).game
    assert saved.nodes["spare"].at == "hall-1"
    tags = [saved.tagged[thing][1].tags for thing in ("key-bronze", "key-silver", "key-gold", "ana")]
    assert tags == [("C0000001",), (), ("C0000003",), ("C0000004",)]


def test_the_forms_upload_a_roster_set_the_safety_lines_and_print(hub, browser):
    master = browser.open(hub.link(viewer("gm")))
    master.goto("/players")
    sheet = {"name": "players.csv", "mimeType": "text/csv", "buffer": "\ufeffName\r\nZoë\r\n".encode()}
    master.get_by_label("A file with").set_input_files(sheet)
    press(master, "Import")
    expect(master.locator("#sign-ins")).to_contain_text("Zoë")

    master.goto("/setup")
    master.locator("#safety summary").click()
    master.get_by_label("Stop word").fill("Pineapple")
    press(master, "Save")
    told(master, "safety")
    master.get_by_label("Paper").select_option("a4")
    master.get_by_label("Cards").select_option("zoe")
    with master.expect_download() as download:
        press(master, "Make the PDF")
    pages = list(pypdfium2.PdfDocument(download.value.path().read_bytes()))
    assert round(pages[0].get_width()) == 595
    assert any("Pineapple" in page.get_textpage().get_text_range() for page in pages)
    expect(master.locator("#alerts")).to_contain_text("In the PDF: No phone can reach")


def test_writing_back_keeps_comments_and_what_was_typed_meanwhile(tmp_path):
    game = variant(SMALL, tmp_path)
    with DeskHub(game, tmp_path / "data") as desk:
        desk.do("enrol", thing="ana", uid="C0000001", replace=True)
        game.write_text(game.read_text().replace('name = "Ben"', 'name = "Benno"') + "# Bring tape.\n")
        assert post(desk.client(), "/setup/save").json["ok"]
    saved = read_game(game)
    assert (saved.game.players["ana"].tags, saved.game.players["ben"].name) == (("C0000001",), "Benno")
    assert "# Bring tape." in saved.text


def test_a_hub_restarts_without_complaint_on_the_file_that_it_wrote(tmp_path):
    game = variant(SMALL, tmp_path)
    with DeskHub(game, tmp_path / "data") as desk:
        desk.do("enrol", thing="ana", uid="C0000001", replace=True)
        post(desk.client(), "/setup/save")
        assert "already has everything" in words(desk.client().get("/setup/save"))
        desk.do("enrol", thing="ana", uid="C0000002", replace=True)
    with DeskHub(game, tmp_path / "data") as desk:
        copy = parse_game(desk.client().get("/game.toml").text, "the download")
        assert copy.game.players["ana"].tags == ("C0000002",)


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b"name,tag\nZoe,xyz\n", 400, "players.csv: line 2"),
        (b"", 400, "players.csv"),
        (b"name\n" + b"Zoe\n" * 20_000, 400, "over 2,000 rows"),
        (b"name\n" + b"Zoe\n" * 260_000, 400, "over the limit of 1 MB"),
    ],
    ids=["bad tag", "empty", "too long", "too large"],
)
def test_a_bad_roster_says_why_and_changes_nothing(desk, content, status, message):
    response = upload(desk.client(), content)
    assert (response.status_code, desk.referee.last_line) == (status, 0)
    assert message in response.json["message"]


def test_a_roster_reads_uids_in_the_format_that_is_named(desk):
    assert upload(desk.client(), b"name;tag\nZoe;0305419896\n", uid_format="usb").json["ok"]
    assert desk.referee.game.setup.players["zoe"].tags == ("78563412",)
