"""The preview of an import, of a sign-up form's answers."""

from playwright.sync_api import expect

from tests.browser import chromium
from tests.hubs import SMALL, live_hub, viewer
from tests.mosquitto import Mosquitto
from tests.parts import ROOT
from tests.screenshots import save


def take(folder):
    with (
        Mosquitto() as broker,
        live_hub(SMALL, folder / "data", broker.address) as hub,
        chromium() as browser,
    ):
        page = browser.open(hub.link(viewer("gm")), viewport={"width": 1280, "height": 2400})
        page.goto("/players")
        form = page.locator("#roster")
        form.get_by_label("A file with").set_input_files(ROOT / "tests/hub/roster/files/forms-question.csv")
        expect(form).to_contain_text("2 players added")
        save(page, "import", clip=form.bounding_box())
