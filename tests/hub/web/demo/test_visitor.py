import json

import pytest
from playwright.sync_api import expect

from hub.app.demo import running_demo
from tests.browser import check_access, chromium
from tests.hubs import TOKEN, Api, viewer
from tests.parts import until

pytestmark = pytest.mark.slow


@pytest.fixture
def hub():
    with running_demo(port=0, token=TOKEN) as hub:
        until(lambda: hub.referee.last_line > 1, "the players to begin")
        yield hub


def test_the_visitor_takes_over_taps_hands_back_and_plays_again(hub):
    api = Api(hub.url)
    with chromium() as browser:
        page = browser.open(hub.link(viewer("gm")))
        page.get_by_role("button", name="Take over").click()
        west = page.locator("[data-node=exit-west]")

        def tap(tag, node, said):
            page.locator("#demo-desk select").select_option(label=tag)
            node.click()
            expect(page.locator(".toast")).to_contain_text(said)

        expect(west.locator("svg")).to_have_attribute("color", "#ff0000")
        tap("The iron key", west, "does not fit")
        still = hub.referee.last_line
        tap("The gold key", west, "unlocks the west exit")
        expect(west.locator("small")).to_have_text("unlocked")
        expect(west.locator("svg")).to_have_attribute("color", "#00ff00")
        tap("No tag: press the button", west, "The button of the west exit works")
        assert [entry["sender"] for entry in api.journal()[still:]] == ["node:exit-west"] * 2
        check_access(page)

        page.get_by_role("button", name="Hand back").click()
        until(lambda: hub.referee.last_line > still + 5, "the players to go on")
        api.do("end")
        api.do("confirm_result")
        page.get_by_role("link", name="Watch the story").click()
        expect(page.locator("main")).to_contain_text("the west exit")
        page.go_back()
        first = hub.referee.round
        page.get_by_role("button", name="Play another round").click()
        until(lambda: hub.referee.round != first and hub.referee.last_line > 3, "another round")


def test_a_request_that_is_repeated_acts_once(hub):
    api, again = Api(hub.url), {"round": hub.referee.round}
    for replayed in (None, "true"):
        with api.open("/demo/tap", {"node": "wand", "tag": "flask"}, {"Idempotency-Key": "one"}) as answer:
            assert (json.load(answer)["code"], answer.headers["Idempotent-Replayed"]) == ("ignored", replayed)
    assert [entry["code"] for entry in api.journal()].count("ignored") == 1
    for _ in range(2):
        api.request("/demo/again", again)
    assert hub.rounds.numbers() == [1, 2]


def test_bad_requests_and_other_roles_are_refused(hub):
    api = Api(hub.url)
    for given, said in [
        ({"node": "exit-wets", "tag": "ana"}, 'Did you mean "exit-west"?'),
        ({"node": "wand", "tag": "anna"}, 'Did you mean "ana"?'),
        ({"node": ["wand"]}, "Give the id"),
    ]:
        status, answer = api.request("/demo/tap", given, {"Accept": "application/json"})
        assert (status, said in answer["message"]) == (400, True)
    for who in ("host", "ana", "screen"):
        other = Api(hub.url, hub.token(viewer(who)))
        posted = [other.open(f"/demo/{path}", {}).status for path in ("tap", "take-over", "again")]
        assert [other.open("/demo/lights").status, *posted] == [403] * 4
