"""A browser's tabs share one stream, since it allows only six connections to the hub."""

import pytest
from playwright.sync_api import expect

from tests.hub.games.psychostalker.web.phones import press
from tests.hub.web.pages.test_live import HIDE
from tests.hubs import viewer
from tests.parts import until

pytestmark = pytest.mark.slow

NOTE_STREAMS = """{
  const made = [];
  window.EventSource = class extends EventSource {
    constructor(url) { super(url); made.push(this); }
  };
  window.holdsStream = () => made.some((stream) => stream.readyState === EventSource.OPEN);
}"""


def open_tabs(hub, browser, number, script=""):
    first = browser.open(hub.link(viewer("gm")))
    first.context.add_init_script(NOTE_STREAMS + script)
    tabs = [first, *(first.context.new_page() for _ in range(number - 1))]
    for tab in tabs:
        tab.goto("/nodes", wait_until="commit")
    for tab in tabs:
        tab.wait_for_load_state()
    return tabs


def holder(tabs):
    def only_holder():
        holding = [tab for tab in tabs if tab.evaluate("holdsStream()")]
        return len(holding) == 1 and holding[0]

    return until(only_holder, "one tab to hold the stream")


def test_seven_visible_tabs_share_a_stream_and_pass_it_on(hub, browser):
    tabs = open_tabs(hub, browser, 7)
    holder(tabs)
    press(tabs[-1], "Start")
    for tab in tabs:
        expect(tab.locator(".phase")).to_have_text("Running")

    hidden = holder(tabs)
    hidden.evaluate(HIDE, True)
    tabs.remove(closed := holder([tab for tab in tabs if tab != hidden]))
    closed.close()
    assert holder(tabs) != hidden
    hub.referee.submit({"do": "help", "player": "ana"})
    hidden.evaluate(HIDE, False)
    for tab in tabs:
        expect(tab.locator("#calls")).to_contain_text("Ana calls for help")


def test_a_tab_takes_over_from_one_that_froze_without_a_word(hub, browser):
    tabs = open_tabs(hub, browser, 2)
    tabs.remove(frozen := holder(tabs))
    frozen.evaluate("() => { BroadcastChannel.prototype.postMessage = () => {}; }")
    hub.referee.submit({"do": "help", "player": "ana"})
    expect(tabs[0].locator("#calls")).to_contain_text("Ana calls for help")


def test_a_browser_with_no_channel_between_tabs_has_a_stream_all_the_same(hub, browser):
    holder(open_tabs(hub, browser, 1, "delete window.BroadcastChannel;"))
