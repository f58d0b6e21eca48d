"""The pages that set nodes up and take a keyboard-style reader, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from hub.app.provision.devices import Devices
from hub.web.editor.notes import Notes
from tests.browser import check_access, chromium
from tests.hub.app.provision.plugged import TAG, Desk, Plugged, imaged_card
from tests.hubs import SMALL, Api, live_hub, viewer
from tests.parts import until

WIFI = '\n[wifi]\nname = "Café night"\npassword = "sample password"\n'
JSON = {"Accept": "application/json"}
FORM = {"node": "wand", "wifi": "night", "password": "sample password", "country": "US"}


@pytest.fixture
def hub(tmp_path, mosquitto):
    (game := tmp_path / "game.toml").write_text(SMALL.read_text() + WIFI, encoding="utf-8")
    with live_hub(game, tmp_path / "data", mosquitto.address) as hub:
        hub.parts.add(Desk(tmp_path, tmp_path / "Downloads"))
        yield hub


@pytest.mark.slow
def test_a_board_that_is_plugged_in_becomes_the_chosen_door(hub, tmp_path, mosquitto):
    with Plugged(tmp_path / "flash") as board, chromium() as browser:
        page = browser.open(hub.link(viewer("gm")), phone=True)
        page.goto("/nodes")
        page.get_by_role("link", name="Set up and update nodes").click()
        expect(page.get_by_label("What is plugged in")).to_contain_text("Nothing yet")
        page.get_by_label("Which node").select_option("door-102")
        page.get_by_label("Country").fill("de")
        hub.parts[Devices].plugged[board.port] = "Pico"
        expect(page.get_by_label("What is plugged in")).to_contain_text("Pico at")
        page.get_by_role("button", name="Set it up").click()
        for ending in ("LED dark?", "LED red?", "LED green?", "LED blue?", "steady note?"):
            expect(page.locator("#progress .lead")).to_contain_text(ending)
            page.get_by_role("button", name="Yes" if board.looks(ending) else "No", exact=True).click()
        expect(page.locator("#progress")).to_contain_text("door-102 is ready.")
        expect(page.locator("#progress")).to_contain_text(f"read {TAG}")
        check_access(page)
    settings = json.loads((board.flash / "node.json").read_bytes())
    assert settings["wifi"] == {"name": "Café night", "password": "sample password", "country": "DE"}
    assert settings["password"] == hub.secret_store.known("nodes")["door-102"]
    assert settings["broker"] == ["127.0.0.1", mosquitto.port]


def test_a_card_is_set_up_by_the_game_master_alone(hub, tmp_path):
    card = imaged_card(tmp_path / "media/ana/bootfs")
    form = FORM | {"target": f"card:{card}", "readers": 2}
    host = Api(hub.url, hub.token(viewer("host")))
    for path in ("/nodes/setup", "/nodes/setup/answer", "/nodes/update", "/nodes/keyboard"):
        assert host.request(path, form, JSON)[0] == 403
    assert Api(hub.url).request("/nodes/setup", form)[1]["ok"]
    until(lambda: Notes(hub.settings.data).get("flashed") == {"wand": "card"})
    assert "first-boot.sh" in (card / "cmdline.txt").read_text()
    assert "readers = 2" in (card / "pfahler/node.toml").read_text()


def test_a_form_that_cannot_work_is_explained(hub, tmp_path):
    (drive := tmp_path / "media/RPI-RP2").mkdir(parents=True)
    (tmp_path / "Downloads").mkdir()
    for file in drive / "INFO_UF2.TXT", tmp_path / "Downloads/RPI_PICO_W-1.uf2":
        file.touch()
    hub.parts[Devices].plugged["COM7"] = "Pico"
    for slip, complaint in [
        ({"node": "wnad"}, "has no node"),
        ({"target": "port:COM8"}, "not plugged in"),
        ({"password": "short"}, "8 to 63"),
        ({"readers": 3}, "not possible"),
        ({"target": f"pico:{drive}"}, "needs MicroPython"),
        ({"image": "RPI_PICO_W-1.uf2"}, "BOOTSEL"),
    ]:
        status, answer = Api(hub.url).request("/nodes/setup", FORM | {"target": "port:COM7"} | slip, JSON)
        assert (status, complaint in answer["message"]) == (400, True), answer


@pytest.mark.slow
def test_a_keyboard_reader_enrols_a_tag_and_stands_in_for_the_same_node_after_a_reload(hub):
    api = Api(hub.url)
    with chromium() as browser:
        page = browser.open(hub.link(viewer("gm")), phone=True)
        page.goto("/nodes/keyboard")
        expect(page.get_by_label("It stands in for")).to_have_value("landing")
        page.get_by_label("It stands in for").select_option("door-102")
        page.locator("#one-tag select").select_option("ana")
        page.locator("#one-tag button").click()
        expect(page.locator("#awaited")).to_have_text("Ana")
        expect(page.get_by_label("Tap a tag")).to_be_focused()
        page.keyboard.type("1426522848\n")
        expect(page.locator("#last-enrolled")).to_contain_text("Ana")
        assert "E0020755" in hub.referee.setup.players["ana"].tags

        assert api.do("start")["ok"]
        page.reload()
        expect(page.get_by_label("Tap a tag")).to_be_focused()
        browser.expect_error("400")
        page.keyboard.type("14265\n1426522848\n")
        expect(page.locator("#answers li")).to_have_count(2)
        expect(page.locator("#answers li").last).to_contain_text("not how a reader types")
        check_access(page)
    assert {"do": "tap", "node": "door-102", "uid": "E0020755"}.items() <= api.journal()[-1]["input"].items()
