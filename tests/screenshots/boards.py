"""A board's wiring check, reached from the editor's Provision step."""

from playwright.sync_api import expect

from hub.app.provision.devices import Devices
from tests.browser import chromium
from tests.hub.app.library.libraries import live_library
from tests.hub.app.provision.plugged import Desk, Plugged
from tests.hubs import TOKEN
from tests.screenshots import save


def take(folder):
    with (
        live_library(folder / "library") as organiser,
        Plugged(folder / "flash") as board,
        chromium() as browser,
    ):
        game, hosting = organiser.sample(), organiser.site.hosting
        desk = browser.open(f"http://127.0.0.1:{hosting.network.port}/in/{TOKEN}")
        desk.goto(f"/games/{game.id}/provision")
        desk.get_by_role("button", name="Put them on cards and boards").click()
        expect(desk.get_by_role("heading", name="Set up nodes")).to_be_visible()
        parts = hosting._hub_app.extensions["pfahler"].parts
        parts._parts[Devices] = Desk(folder, folder, {board.port: "Pico"})
        expect(desk.get_by_label("What is plugged in")).to_contain_text("Pico at")
        for name, text in {"wifi": "Game night", "password": "sample password", "country": "US"}.items():
            desk.locator(f"[name={name}]").fill(text)
        desk.get_by_role("button", name="Set it up").click()
        expect(desk.locator("#progress .lead")).to_contain_text("LED dark?", timeout=120_000)
        save(desk, "board-set-up")
        desk.get_by_role("button", name="No", exact=True).click()
