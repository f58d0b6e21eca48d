"""The report of a rehearsal of the sample game."""

from playwright.sync_api import expect

from tests.browser import chromium
from tests.hubs import live_hub, viewer
from tests.parts import ROOT
from tests.screenshots import save

SAMPLE = ROOT / "hub" / "games" / "psychostalker" / "sample.toml"


def take(folder):
    with live_hub(SAMPLE, folder) as hub, chromium() as browser:
        page = browser.open(hub.link(viewer("gm")))
        page.goto("/rehearsal")
        page.get_by_role("button", name="Play 300 games").click()
        expect(page.locator("#wins h2")).to_have_text("Who wins, in 300 games", timeout=600_000)
        save(page, "rehearsal", clip=page.locator("#figures").bounding_box())
