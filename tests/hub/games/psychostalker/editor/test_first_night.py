"""An organiser's ten minutes, in Chromium, by pointer and keyboard alone."""

import tomllib
from contextlib import contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import check_access, chromium
from tests.hub.app.library.libraries import live_library
from tests.hubs import TOKEN

pytestmark = pytest.mark.slow

TABLET = {"viewport": {"width": 820, "height": 1180}}
TICKETS = """\
Order #,Order Date,First Name,Last Name,Email,Quantity,Ticket Type
11,2027-10-01,Sam,Okafor,sam@example.org,1,Player
12,2027-10-01,Ana,Reyes,ana@example.org,1,Player
13,2027-10-02,Ben,Cole,ben@example.org,1,Player
14,2027-10-03,Zoë,Park,zoe@example.org,1,Player
"""


class Desk:
    def __init__(self, page, root):
        self.page, self.root = page, root

    @property
    def document(self):
        return tomllib.loads(next(self.root.glob("games/*/game.toml")).read_text(encoding="utf-8"))

    def settle(self):
        expect(self.page.locator("body.is-saving")).to_have_count(0)

    def step(self, name):
        self.page.locator(f"#step-{name}").click()
        expect(self.page.locator(f"#step-{name}")).to_have_attribute("aria-current", "page")
        self.page.wait_for_load_state()

    def point(self, x, y):
        """Where this point of the drawing's grid is on the screen."""
        paper = self.page.locator("#sheet .paper").bounding_box()
        return paper["x"] + x * paper["width"] / 96, paper["y"] + y * paper["height"] / 64

    def drag(self, start, end):
        self.page.mouse.move(*self.point(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(*end), steps=2)
        self.page.mouse.up()

    def name_it(self, name):
        field = self.page.locator(".inspector").get_by_label("Name", exact=True)
        expect(field).to_be_focused()
        self.page.keyboard.type(name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".inspector h2")).to_have_text(name)

    def draw(self, tool, start, end, name):
        self.page.get_by_role("radio", name=tool).check()
        self.drag(start, end)
        self.name_it(name)

    def upload(self, press, path):
        with self.page.expect_file_chooser() as chooser:
            press.click()
        chooser.value.set_files(path)


@contextmanager
def new_game(root, **device):
    with live_library(root) as organiser, chromium() as browser:
        page = browser.open(f"{organiser.site.hosting.network.own_url}/library/in/{TOKEN}", **device)
        page.get_by_label("The name of a new game of PsychoStalker").fill("Lights out")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Go on").click()
        expect(page.locator("#tool-help")).not_to_be_empty()
        yield Desk(page, root), browser


def draw_two_wings(desk):
    """By hand, so no corner is quite where it should be."""
    page = desk.page
    desk.draw("Hall", (72.6, 10.2), (80.1, 54.3), "East wing")
    desk.draw("Room", (24.4, 14.1), (42.2, 27.4), "Library")
    desk.draw("Room", (23.7, 4.2), (41.6, 13.6), "Archive")
    desk.draw("Room", (46.1, 36.7), (62.3, 50.2), "Kitchen")
    desk.draw("Room", (80.5, 12.3), (94.2, 26.1), "Chemistry lab")
    desk.draw("Room", (79.4, 36.2), (93.7, 48.4), "Music room")
    page.get_by_role("radio", name="Exit").check()
    for point, name in (((23.5, 32), "Front door"), ((76, 10.4), "Fire exit"), ((76, 54.6), "Garden door")):
        page.mouse.click(*desk.point(*point))
        desk.name_it(name)
    desk.draw("Stairs", (28.2, 36.4), (36.1, 44.3), "Main stairs")
    page.get_by_role("button", name="Add a floor above").click()
    expect(page.locator("#sheet")).to_have_attribute("aria-label", "Floor 2")
    expect(page.locator("#tool-help")).not_to_be_empty()
    desk.draw("Hall", (24.3, 28.2), (60.2, 35.6), "Gallery")
    desk.draw("Room", (40.1, 14.3), (59.6, 27.7), "Attic")


def test_from_an_empty_directory_to_a_started_game_in_an_irregular_building(tmp_path):
    roster, plan = tmp_path / "tickets.csv", tmp_path / "plan.png"
    roster.write_text(TICKETS, encoding="utf-8")
    Image.new("RGB", (900, 600), "white").save(plan)
    with new_game(tmp_path / "library") as (desk, _):
        page = desk.page
        desk.upload(page.get_by_text("Lay a photo"), plan)
        expect(page.locator("#sheet image")).to_be_visible()
        draw_two_wings(desk)
        expect(page.locator("#step-building")).to_contain_text("6 rooms, 3 exits")
        check_access(page)

        desk.step("players")
        desk.upload(page.locator("#roster [type=file]"), roster)
        page.get_by_role("button", name="Import").click()
        expect(page.locator("#things li")).to_have_count(4)
        page.get_by_role("link", name="Ana Reyes").click()
        expect(page.get_by_label("Role")).to_have_value("victim")
        check_access(page)

        desk.step("settings")
        page.get_by_label("Meeting point").fill("The front steps")
        page.get_by_label("phone").fill("555 0100")
        desk.step("plan")
        expect(page.locator("#step-settings")).to_contain_class("is-done")
        page.get_by_role("button", name="Hide everything").click()
        expect(page.locator("#step-plan")).to_contain_text("3 keys to find")

        desk.step("rehearse")
        page.get_by_role("button", name="Rehearse").click()
        expect(page.get_by_text("Who won 20 rounds")).to_be_visible(timeout=120_000)

        desk.step("print")
        with page.expect_download() as download:
            page.get_by_role("button", name="Make the PDF").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
        expect(page.locator("#step-print")).to_contain_class("is-done")

        desk.step("play")
        expect(page.locator("#still-open")).to_have_count(0)
        page.get_by_role("button", name="Open the dashboard").click()
        expect(page.locator("#map .drawn")).to_have_count(2)
        expect(page.locator("#map image")).to_be_visible()
        page.get_by_role("button", name="Start").click()
        expect(page.locator("body")).to_have_attribute("data-phase", "running")
        page.get_by_role("link", name="Editor").click()
        expect(page.locator("#step-play")).to_contain_text("In play")

    game = desk.document
    names = {place_id: place.get("name") for place_id, place in game["places"].items()}
    assert {(names[door["from"]], names[door["to"]] or door["name"]) for door in game["doors"].values()} == {
        *(("Main hall", behind) for behind in ("Library", "Kitchen", "Front door")),
        *(("East wing", behind) for behind in ("Chemistry lab", "Music room", "Fire exit", "Garden door")),
        ("Library", "Archive"),
        ("Gallery", "Attic"),
    }
    assert [player["name"] for player in game["players"].values()] == [
        "Sam Okafor",
        "Ana Reyes",
        "Ben Cole",
        "Zoë Park",
    ]


def test_a_building_is_drawn_arranged_and_undone_by_keyboard_alone(tmp_path):
    with new_game(tmp_path, **TABLET) as (desk, _):
        page, keys = desk.page, desk.page.keyboard

        def tab_to(target, key="Tab"):
            for _ in range(60):
                if page.evaluate("document.activeElement.id") == target:
                    return
                keys.press(key)
            pytest.fail(f"{key} does not reach {target}.")

        def press(*pressed):
            for key in pressed:
                keys.press(key)
            desk.settle()

        tab_to("place-hall-1")
        press("r", "Enter")
        desk.name_it("Lab")
        press("Enter")
        desk.name_it("Store")
        press("d", "Enter")
        tab_to("place-hall-1", "Shift+Tab")
        press("Enter")
        desk.name_it("Hatch")
        tab_to("place-hall-1", "Shift+Tab")
        press("e", "Enter")
        desk.name_it("Way out")
        drawn = desk.document
        assert [(door["from"], door["to"]) for door in drawn["doors"].values()] == [
            ("hall-1", "room-1"),
            ("room-1", "room-2"),
            ("room-2", "hall-1"),
            ("hall-1", "grounds"),
        ]

        tab_to("place-room-2", "Shift+Tab")
        x, y, width, height = drawn["places"]["room-2"]["box"]
        press("Escape", "ArrowRight", "ArrowRight", "Shift+ArrowUp")
        assert desk.document["places"]["room-2"]["box"] == [x + 2, y, width, height - 1]
        press("Delete")
        expect(page.locator("#sheet")).to_be_focused()
        assert list(desk.document["doors"]) == ["door-1", "exit-west"]
        press(*["Control+z"] * 4)
        assert desk.document == drawn
        press("Control+Shift+z")
        expect(page.locator("#place-room-2")).to_have_attribute("data-box", f"{x + 1} {y} {width} {height}")
        check_access(page)


def test_dragging_and_two_tabs(tmp_path):
    with new_game(tmp_path) as (desk, browser):
        page = desk.page
        desk.draw("Room", (30, 16), (42, 28), "Lab")
        page.get_by_role("radio", name="Select").check()
        desk.drag((36, 20), (56, 40.6))
        expect(page.locator("#place-room-1")).to_have_attribute("data-box", "50 36 12 12")
        desk.drag((62, 48), (71.3, 52))
        expect(page.locator("#place-room-1")).to_have_attribute("data-box", "50 36 22 16")

        other = page.context.new_page()
        other.goto(page.url)
        page.get_by_label("Name", exact=True).fill("Mine")
        other.get_by_label("Name", exact=True).fill("Theirs")
        other.keyboard.press("Enter")
        expect(other.locator(".inspector h2")).to_have_text("Theirs")
        browser.expect_error("409")
        page.keyboard.press("Enter")
        expect(page.locator(".toast")).to_contain_text("Name was changed in another tab")
        expect(page.locator(".inspector h2")).to_have_text("Theirs")
        expect(page.get_by_label("Name", exact=True)).to_have_value("Mine")
        expect(page.locator("#saved")).to_be_hidden()
        page.get_by_role("button", name="Not saved: try again").click()
        expect(other.locator(".inspector h2")).to_have_text("Mine")
        expect(page.locator("#saved")).to_be_visible()

        file = next(tmp_path.glob("games/*/game.toml"))
        file.write_text(file.read_text().replace('"Mine"', '"By hand"'))
        expect(other.locator(".inspector h2")).to_have_text("By hand")
