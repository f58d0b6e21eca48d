"""The story in Chromium: on the hub, and as a saved file with no hub."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import check_access, chromium
from tests.hub.games.psychostalker.story.evening import Evening
from tests.hubs import SMALL, Api, live_hub, viewer
from tests.parts import until

pytestmark = pytest.mark.slow

NAME = '</script><img src=x onerror="document.title=1"><use href="/static/icons.svg#">'


@pytest.fixture
def played(tmp_path):
    """A data directory whose round is confirmed, and full of names that look like HTML."""
    with Evening(SMALL, tmp_path / "data") as chase:
        named = {"name": NAME}
        patch = {"title": NAME, "players": {"cho": named}, "places": {"room-202": named}}
        patch |= {"doors": {"door-202": named}, "props": {"ball-3": named, "key-silver": {"make": "<b>"}}}
        patch["props"]["lock-silver"] = {"make": "<b>"}
        chase.at(0, "edit", patch=patch)
        chase.play_the_classic()
        chase.at(310, "confirm_result")
        (tmp_path / "saved.html").write_bytes(chase.client("ana").get("/rounds/1/story.html").data)
    return tmp_path


def stands_in(page, player, place):
    """By where the two are drawn."""
    actor = page.locator(f'.actor[data-player="{player}"] .face').bounding_box()
    space = page.locator(f'[data-place="{place}"]').bounding_box()
    x, y = actor["x"] + actor["width"] / 2 - space["x"], actor["y"] + actor["height"] / 2 - space["y"]
    return 0 < x < space["width"] and 0 < y < space["height"]


@pytest.mark.parametrize("phone", [False, True])
def test_the_saved_file_replays_offline_and_text_stays_text(played, phone):
    with chromium() as browser:
        page = browser.open((played / "saved.html").as_uri(), phone, offline=True)
        slider, door = page.get_by_role("slider", name="Time"), page.locator('[data-door="door-101"]')
        for second, place, state in (
            (150, "room-101", "unlocked"),
            (50, "hall-1", "locked"),
            (250, "quad", "unlocked"),
        ):
            slider.fill(str(second))
            assert stands_in(page, "ana", place)
            expect(door).to_have_attribute("aria-label", f"Door 101: {state}, bronze lock")
        page.locator("#moments .is-death").first.click()
        expect(page.locator("#caption")).to_contain_text(f"{NAME} is killed in Room 102")
        expect(page.locator('.actor[data-player="cho"]')).to_have_class(re.compile("role-zombie"))
        expect(slider).to_have_value("61")
        expect(page.locator("h1")).to_have_text(NAME)
        assert page.title().startswith(NAME)
        assert page.locator("img, .plate b").count() == 0
        assert page.evaluate("[...document.fonts].some((font) => font.status === 'loaded')")
        assert page.locator("#play use").first.evaluate("(icon) => icon.getBBox().width") > 0
        check_access(page)


def test_it_plays_to_the_end_and_can_be_stepped_through(played):
    with chromium() as browser:
        page = browser.open((played / "saved.html").as_uri())
        page.get_by_label("The next moment").click()
        expect(page.locator("#caption")).to_contain_text("finds the bronze key")
        page.get_by_label("The moment before").click()
        expect(page.locator("#now")).to_have_text("0:00")
        page.get_by_role("slider").fill("297")
        page.get_by_label("Pace").select_option("3")
        page.get_by_role("button", name="Play", exact=True).click()
        expect(page.locator("#caption")).to_contain_text("The victims who escaped win: Ana.")
        expect(page.locator("#play")).to_have_text("Play")
        expect(page.locator("#now")).to_have_text("5:00")
        page.get_by_label("Follow Ana").click()
        expect(page.locator(".track.role-victim")).to_have_count(2)


def test_a_player_watches_and_saves_it_and_help_still_shows(played, mosquitto):
    with live_hub(SMALL, played / "data", mosquitto.address) as hub, chromium() as browser:
        page = browser.open(hub.link(viewer("ben")), phone=True)
        page.get_by_role("link", name="Watch the story").click()
        page.get_by_role("slider").fill("150")
        Api(hub.url).do("help", player="ana")
        expect(page.locator("#calls")).to_contain_text("Ana")
        expect(page.locator('.actor[data-player="ana"]')).to_have_attribute("data-at", "room-101")
        with page.expect_download() as download:
            page.get_by_role("link", name="Save the story").click()
        assert download.value.path().read_bytes() == (played / "saved.html").read_bytes()
        Api(hub.url).do("all_clear")
        page.goto("/rounds")
        check_access(page)


def test_a_slider_that_is_moved_before_the_script_has_come_is_followed(played, mosquitto):
    with live_hub(SMALL, played / "data", mosquitto.address) as hub, chromium() as browser:
        page, held = browser.open(hub.link(viewer("ben")), phone=True), []
        page.route("**/story.js", lambda route: held.append(route))
        page.get_by_role("link", name="Watch the story").click()
        page.get_by_role("slider").fill("150")
        until(lambda: page.title() and held, "the script to be asked for")[0].continue_()
        expect(page.locator('.actor[data-player="ana"]')).to_have_attribute("data-at", "room-101")
