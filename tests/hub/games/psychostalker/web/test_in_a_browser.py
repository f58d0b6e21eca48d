"""Double taps, and what must fit on a screen."""

import pytest
from playwright.sync_api import expect

from tests.browser import check_access
from tests.double_taps import check_double_taps
from tests.hub.games.psychostalker.web.desk import THEATRE
from tests.hub.games.psychostalker.web.phones import phones, press
from tests.hub.web.pages.reading import variant
from tests.hubs import live_hub, viewer

pytestmark = pytest.mark.slow


@pytest.fixture
def hub(tmp_path):
    patch = {"house": {"head_start_s": None}, "players": {"cho": {"name": "Cho Featherstonehaugh-Park"}}}
    crowd = {f"v{n}": {"role": "out", "name": f"Maximiliana {n}"} for n in range(8)}
    patch["players"] |= crowd
    with live_hub(variant(THEATRE, tmp_path, patch), tmp_path / "data") as hub:
        yield hub


def play(hub, *inputs):
    for given in inputs:
        assert hub.referee.submit(given).verdict.ok, given


def test_a_double_tap_on_a_phone_counts_once(hub, browser):
    browser.expect_error(r"404.*/c/1\)")  # The code that is typed to try "Go".
    play(hub, {"do": "start"}, {"do": "claim", "blow": "kill", "player": "ana", "stalker": "tom"})
    play(hub, {"do": "claim", "blow": "hit", "player": "ana", "stalker": "sam"})
    play(hub, {"do": "unlock", "door": "exit-east"})
    exit_page = f"/c/{hub.secret_store.secret('codes', 'doors/exit-east')}"
    assert {"confirm", "deny", "hit", "pass"} <= check_double_taps(
        browser, hub, "ana", ["/", exit_page], ["quit"]
    )
    assert {"deny", "hit", "kill"} <= check_double_taps(browser, hub, "tom", ["/"], ["quit", "arrive"])


def test_at_1280_no_name_breaks_in_mid_word_and_a_crowd_leaves_room_for_the_map(hub, browser):
    play(hub, *({"do": "join", "player": f"v{n}"} for n in range(8)))
    play(hub, {"do": "start"}, {"do": "arrive", "player": "cho", "at": "room-102"})
    master = browser.open(hub.link(viewer("gm")), viewport={"width": 1280, "height": 800})
    master.evaluate("document.fonts.ready")
    broken = master.evaluate("""[...document.querySelectorAll("#cast b, #map .token b")].flatMap(
        ({firstChild: text}) =>
        [...text.data.matchAll(/[^ -]+/g)].filter((word) => {
          const range = document.createRange();
          range.setStart(text, word.index);
          range.setEnd(text, word.index + word[0].length);
          return new Set([...range.getClientRects()].map((box) => box.top)).size > 1;
        }).map(String))""")
    assert (master.locator("#cast b").count(), broken) == (13, [])
    assert master.locator("#map").bounding_box()["y"] < 300
    check_access(master)


def test_scores_and_the_story_fit_a_phone_and_the_next_round_is_suggested(hub, browser):
    play(hub, {"do": "start"}, {"do": "kill", "player": "ben", "stalker": "tom"}, {"do": "end"})
    (phone,) = phones(browser, hub, "ana")
    expect(phone.locator("#leaders")).to_have_count(0)
    play(hub, {"do": "confirm_result"})
    expect(phone.locator("#leaders li").first).to_contain_text("Tom")
    check_access(phone)
    phone.get_by_role("link", name="All the scores").click()
    expect(phone.locator("#leaderboard")).to_contain_text("Next in turn to stalk: Ana, Ben.")
    check_access(phone)
    phone.goto("/story")
    assert phone.locator("#window").bounding_box()["width"] == phone.viewport_size["width"]
    check_access(phone)
    master = browser.open(hub.link(viewer("gm")))
    master.goto("/evening")
    press(master, "New round")
    expect(master.locator("#hiding")).to_be_visible()
    assert hub.referee.snapshot().venue.stalkers == ["ana", "ben"]
