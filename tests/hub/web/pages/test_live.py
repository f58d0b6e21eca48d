"""What the script does for every page: patching, retries, the lost link, the keyboard and help."""

import pytest
from playwright.sync_api import expect

from tests.browser import check_access, hold_for_help
from tests.hub.games.psychostalker.web.phones import agree, phones, press, scan, told
from tests.hubs import viewer
from tests.parts import until

pytestmark = pytest.mark.slow

FAILED = "ERR_FAILED|ERR_INTERNET_DISCONNECTED"
NOTE_SOUND = """
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function () {
  document.documentElement.dataset.sounded = "yes";
  start.call(this);
};
"""
# The strictest rule that a browser has: sound begins only from within a click.
SOUND_NEEDS_A_CLICK = """{
  let isAllowed = false;
  const resume = AudioContext.prototype.resume;
  const state = Object.getOwnPropertyDescriptor(BaseAudioContext.prototype, "state").get;
  AudioContext.prototype.resume = function () {
    isAllowed ||= window.event?.type === "click";
    return isAllowed ? resume.call(this) : new Promise(() => {});
  };
  Object.defineProperty(AudioContext.prototype, "state", {
    get() { return isAllowed ? state.call(this) : "suspended"; },
  });
}"""
IS_DRAWN = """new Promise((answer) => {
  new PerformanceObserver(() => answer(true)).observe({ type: "paint", buffered: true });
  setTimeout(answer, 2000, false);
})"""
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
HOLD_BACK_PAGES = """() => {
  const send = fetch;
  window.held = [];
  window.fetch = async (url, options) => {
    const response = await send(url, options);
    if (!options.headers?.["Pfahler-Refetch"]) return response;
    const text = await response.text();
    await new Promise((letGo) => held.push(letGo));
    return new Response(text);
  };
  document.addEventListener("pfahler:state", ({ detail }) => { window.callsHeard = detail.help.length; });
}"""


def sent(hub, action):
    entries = hub.referee.query_journal(lambda journal: list(journal.entries()))
    return [entry for entry in entries if entry.input["do"] == action]


def test_a_change_keeps_typing_focus_scroll_and_an_open_dialog(hub, browser):
    hub.referee.submit({"do": "start"})
    for _ in range(20):
        hub.referee.submit({"do": "tick"})
    master = browser.open(hub.link(viewer("gm")))
    feed, hint = master.locator("#feed .scroll"), master.get_by_label("Hint", exact=True)
    master.get_by_label("To whom").select_option("ben")
    hint.press_sequentially("Look up")
    feed.evaluate("feed => { feed.scrollTop = 200 }")

    hub.notices.post("second_hub", "Another hub answers.")
    hub.referee.submit({"do": "kill", "player": "ana"})
    expect(feed).to_contain_text("Ana is killed")
    hub.notices.withdraw("second_hub")
    expect(master.locator("#alerts")).to_be_hidden()
    master.keyboard.type("stairs")
    expect(hint).to_have_value("Look upstairs")
    expect(master.get_by_label("To whom")).to_have_value("ben")
    assert feed.evaluate("feed => feed.scrollTop") >= 200

    master.locator('#cast [data-load="/correct/players/ben"]').click()
    expect(master.locator("#sheet")).to_be_visible()
    hub.referee.submit({"do": "revive", "player": "ana"})
    expect(feed).to_contain_text("Ana is alive again")
    expect(master.locator("#sheet")).to_be_visible()


def test_the_keyboard_is_enough(hub, browser):
    def reach(page, name):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.innerText").strip().startswith(name):
                return
        raise AssertionError(f"Tab never reaches {name}")

    master = browser.open(hub.link(viewer("gm")))
    for name, outcome in (("Start", ".phase-running"), ("Ana", "#sheet"), ("Kill", "#cast .role-zombie")):
        reach(master, name)
        master.keyboard.press("Enter")
        expect(master.locator(outcome)).to_be_visible()

    ben = browser.open(hub.link(viewer("ben")))
    reach(ben, "Hold for help")
    ben.keyboard.press("Space")
    told(ben, "Nothing was sent")
    ben.keyboard.down("Space")
    expect(ben.locator("#help-status")).to_contain_text("Delivered", use_inner_text=True)
    ben.keyboard.up("Space")
    assert len(sent(hub, "help")) == 1


def test_a_press_of_the_staffs_whose_answer_is_lost_counts_once_even_after_a_reload(hub, browser):
    browser.expect_error(FAILED)
    hub.referee.submit({"do": "start"})
    master = browser.open(hub.link(viewer("gm")))
    attempts = []

    def lose_the_answer(route):
        cookie = "; ".join(f"{c['name']}={c['value']}" for c in master.context.cookies())
        headers = {name: route.request.headers[name] for name in ("idempotency-key", "content-type")}
        attempts.append(
            route.fetch(url=f"{hub.url}/api/actions", headers=headers | {"cookie": cookie}).status
        )
        route.abort()

    def hint():
        master.get_by_label("Hint", exact=True).fill("Look up")
        master.keyboard.press("Enter")

    master.route("**/api/actions", lose_the_answer)
    hint()
    told(master, "NOT confirmed")
    assert attempts == [200] * 4
    master.unroute("**/api/actions")
    master.reload()
    hint()
    told(master, "so this one did nothing. A hint for everyone")
    assert len(sent(hub, "hint")) == 1


def test_no_button_is_drawn_before_it_works(hub, browser):
    master = browser.open(hub.link(viewer("gm"))).context.new_page()
    master.route("**/send.js", lambda route: None)
    with master.expect_request("**/send.js"):
        master.goto("/", wait_until="commit")
    assert master.evaluate(IS_DRAWN) is False
    master.unroute_all(behavior="ignoreErrors")
    press(master, "Start")
    expect(master.locator(".phase")).to_have_text("Running")


def test_a_hidden_page_gives_up_its_stream_and_catches_up(hub, browser):
    (ana,) = phones(browser, hub, "ana")
    with ana.expect_response("**/api/stream*"):
        ana.reload()
    with ana.expect_event("requestfailed", lambda request: request.url.endswith("/api/stream?brief=1")):
        ana.evaluate(HIDE, True)
    hub.referee.submit({"do": "start"})
    with ana.expect_response("**/api/stream*"):
        ana.evaluate(HIDE, False)
    expect(ana.locator(".phase")).to_have_text("Running")


def test_help_pauses_the_game_and_sounds_on_every_page_even_a_scans(hub, browser):
    hub.referee.submit({"do": "start"})
    ana, ben, master = *phones(browser, hub, "ana", "ben"), browser.open(hub.link(viewer("gm")))
    pages = [master, scan(ben, hub, "props/ball-1")]
    for page in pages:
        page.evaluate(f"() => {{ {NOTE_SOUND} }}")
        page.locator(".game-title").click()
    caller = scan(ana, hub, "doors/door-101")
    caller.locator("#help").tap()
    told(caller, "Nothing was sent")
    assert hub.referee.game.phase == "running"
    assert master.locator("html").get_attribute("data-sounded") is None

    hold_for_help(caller)
    expect(caller.locator("#help-status p:visible")).to_contain_text("Delivered.")
    assert hub.referee.game.phase == "paused"
    for page in pages:
        expect(page.locator("#calls")).to_contain_text("Ana calls for help.")
        expect(page.locator("html")).to_have_attribute("data-sounded", "yes")
    expect(master.locator("#calls")).to_contain_text("Ana was last seen at")
    check_access(caller)

    press(pages[1], "I’m safe")
    press(master, "Mark Cho safe")
    expect(master.locator("#roll-call")).to_contain_text("2 not yet safe")
    agree(master, "All clear")
    expect(caller.locator("#calls")).to_be_hidden()
    expect(caller.locator("#help-status p:visible")).to_have_count(0)


def test_an_untouched_page_asks_for_a_touch_and_then_sounds(hub, browser):
    master = browser.open(hub.link(viewer("gm")))
    master.add_init_script(NOTE_SOUND + SOUND_NEEDS_A_CLICK)
    hub.referee.submit({"do": "help", "player": "ana"})
    master.reload()
    expect(master.locator("#muted")).to_be_visible()
    assert master.locator("html").get_attribute("data-sounded") is None
    master.locator(".game-title").click()
    expect(master.locator("html")).to_have_attribute("data-sounded", "yes")
    expect(master.locator("#muted")).to_be_hidden()


def test_an_error_page_shows_a_call_for_help(hub, browser):
    browser.expect_error("404")
    (ben,) = phones(browser, hub, "ben")
    ben.goto("/c/22222")
    hub.referee.submit({"do": "help", "player": "ana"})
    press(ben, "I’m safe")
    expect(ben.locator("#banners")).to_contain_text("knows that you are safe")
    expect(ben.locator("h1")).to_contain_text("22222")


def test_a_doors_page_sees_a_friend_unlock_it(hub, browser):
    hub.referee.submit({"do": "start"})
    door = scan(*phones(browser, hub, "ben"), hub, "doors/exit-east")
    expect(door.locator("body")).to_have_attribute("data-poll", "2")
    hub.referee.submit({"do": "unlock", "door": "exit-east"})
    expect(door.get_by_role("button", name="Escape")).to_be_visible()
    hub.referee.learn_time(hub.referee.clock.now() + 61)
    expect(door.locator("body")).to_have_attribute("data-poll", "")


def test_out_of_range_help_says_so_offers_the_phone_and_gets_through_later(hub, browser):
    browser.expect_error(FAILED)
    (ana,) = phones(browser, hub, "ana")
    ana.context.set_offline(True)
    expect(ana.locator("#lost p")).to_be_visible()
    hold_for_help(ana)
    status = ana.locator("#help-status p:visible")
    expect(status).to_contain_text("NOT delivered.")
    expect(status.get_by_role("link")).to_have_attribute("href", "tel:+16105550100")
    assert not sent(hub, "help")

    ana.context.set_offline(False)
    expect(status).to_contain_text("Delivered.")
    expect(ana.locator("#lost p")).to_be_hidden()
    assert len(sent(hub, "help")) == 1


def test_a_page_from_before_the_call_that_comes_after_it_does_not_take_delivered_away(hub, browser):
    (ana,) = phones(browser, hub, "ana")
    ana.evaluate(HOLD_BACK_PAGES)
    hub.referee.submit({"do": "start"})
    until(lambda: ana.evaluate("held.length"), "a page with no call on it")
    hold_for_help(ana)
    status = ana.locator("#help-status p:visible")
    expect(status).to_contain_text("Delivered.")
    until(lambda: ana.evaluate("window.callsHeard"), "the stream to tell of the call")
    ana.evaluate("held.pop()()")
    until(lambda: ana.evaluate("held.length"), "that page to be drawn, and the next one fetched")
    expect(status).to_contain_text("Delivered.")


def test_a_scans_tab_that_is_put_away_while_it_sounds_still_hears_the_all_clear(hub, browser):
    tab = scan(*phones(browser, hub, "ben"), hub, "props/ball-1")
    tab.evaluate(HOLD_BACK_PAGES)
    hub.referee.submit({"do": "help", "player": "ana"})
    until(lambda: tab.evaluate("window.callsHeard"), "the call")
    tab.evaluate(HIDE, True)
    hub.referee.submit({"do": "all_clear"})
    until(lambda: tab.evaluate("callsHeard === 0"), "the all-clear")


def test_a_call_that_hangs_is_not_taken_for_delivered(hub, browser):
    (ana,) = phones(browser, hub, "ana")
    ana.route("**/api/actions", lambda route: None)
    hold_for_help(ana)
    expect(ana.locator("#help-status p:visible")).to_contain_text("NOT delivered.")
    ana.unroute_all(behavior="ignoreErrors")


def test_a_revoked_phone_is_put_out(hub, browser):
    browser.expect_error("401")
    (ana,) = phones(browser, hub, "ana")
    master = browser.open(hub.link(viewer("gm")))
    master.goto("/players")
    press(master, "Sign-in for Ana")
    agree(master, "Revoke this link")
    expect(ana.locator("h1")).to_have_text("Sign in")
    ana.get_by_label("Token or link").fill(hub.token(viewer("ana")))
    press(ana, "Sign in")
    expect(ana.locator("h1")).to_have_text("Victim")


def test_a_narrow_screen_shows_the_tab_of_the_page_that_is_open(hub, browser):
    master = browser.open(hub.link(viewer("gm")), phone=True)
    tab = master.get_by_role("navigation").get_by_role("link", name="Evening")
    expect(tab).not_to_be_in_viewport()
    master.goto("/evening")
    expect(tab).to_be_in_viewport(ratio=0.9)
