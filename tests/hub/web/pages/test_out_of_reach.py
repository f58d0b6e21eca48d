"""A phone that has lost the hub goes on working, and loses nothing."""

import re
import threading
from io import BytesIO

import pytest
import segno
from flask import Flask
from PIL import Image
from playwright.sync_api import Error, expect

from tests.browser import check_access, hold_for_help
from tests.hub.games.psychostalker.web.phones import agree, phones, press, told
from tests.hub.web.pages.photos import card, photo
from tests.hub.web.pages.test_live import FAILED, sent
from tests.parts import until

pytestmark = pytest.mark.slow

AGE_THE_DEEDS = """(ms) => {
  for (const key of Object.keys(localStorage).filter((key) => key.includes("-deed "))) {
    const deed = JSON.parse(localStorage[key]);
    localStorage[key] = JSON.stringify({ ...deed, at: deed.at - ms });
  }
}"""


@pytest.fixture
def ana(hub, browser):
    browser.expect_error(f"{FAILED}|400")
    hub.referee.submit({"do": "start"})
    (ana,) = phones(browser, hub, "ana")
    until(lambda: ana.evaluate("Boolean(window.jsQR)"), "the photo reader")
    return ana


def leave_reach(phone):
    phone.context.set_offline(True)
    expect(phone.locator("#lost p")).to_be_visible()


def let_time_pass(hub, phone, seconds):
    hub.referee.transact(lambda transaction: transaction.learn_time(hub.referee.clock.now() + seconds))
    phone.evaluate(AGE_THE_DEEDS, 1000 * seconds)


def say_where(phone, place):
    phone.get_by_role("combobox", name="I am at…").select_option(place)
    press(phone, "Send: I am at…")


def reload_in_vain(phone):
    with pytest.raises(Error, match=FAILED):
        phone.reload()


def test_deeds_outlive_a_reload_count_once_at_their_time_and_a_refusal_is_told(hub, ana):
    leave_reach(ana)
    let_time_pass(hub, ana, 100)
    say_where(ana, "hall-2")
    told(ana, "Not sent yet")
    say_where(ana, "hall-2")
    told(ana, "already kept")
    let_time_pass(hub, ana, 100)
    hub.referee.submit({"do": "pause"})
    let_time_pass(hub, ana, 100)
    press(ana, "The stalker caught me")
    expect(ana.locator("#waiting")).to_contain_text("2 not sent yet")
    let_time_pass(hub, ana, 100)
    check_access(ana)
    ana.get_by_role("link", name="Pfahler").click()
    told(ana, "That page needs the hub")

    reload_in_vain(ana)
    # A new tab, such as the camera opens: its own request gets to the hub ahead of the deeds.
    tab = ana.context.new_page()
    ana.close()
    tab.context.set_offline(False)
    tab.goto("/")
    refusal = tab.locator("#refusals")
    expect(refusal).to_contain_text("“The stalker caught me”. The game is not running.")
    (moved,), (caught,) = sent(hub, "arrive"), sent(hub, "kill")
    assert (moved.verdict.ok, moved.t // 100, caught.t // 100, moved.line < caught.line) == (True, 1, 3, True)
    expect(tab.locator("#waiting")).to_be_hidden()
    assert not [cookie for cookie in tab.context.cookies() if "waiting" in cookie["name"]]
    tab.reload()
    press(tab, "OK")
    expect(refusal).to_be_empty()


def test_a_deed_whose_answer_is_lost_counts_once(hub, ana):
    def lose_the_answer(route):
        cookie = "; ".join(f"{c['name']}={c['value']}" for c in ana.context.cookies())
        headers = {name: route.request.headers[name] for name in ("idempotency-key", "content-type")}
        route.fetch(url=f"{hub.url}/api/actions", headers=headers | {"cookie": cookie})
        route.abort()

    ana.route("**/api/actions", lose_the_answer, times=1)
    say_where(ana, "hall-2")
    told(ana, "Sent: Ana is at")
    assert len(sent(hub, "arrive")) == 1


def test_a_call_for_help_outlives_a_reload_with_the_hub_down(hub, ana):
    leave_reach(ana)
    hold_for_help(ana)
    expect(ana.locator("#help-status p:visible")).to_contain_text("NOT delivered.")
    reload_in_vain(ana)
    tab = ana.context.new_page()
    ana.close()
    assert not sent(hub, "help")
    tab.context.set_offline(False)
    tab.goto("/")
    expect(tab.locator("#help-status p:visible")).to_contain_text("Delivered.")
    assert len(sent(hub, "help")) == 1
    assert tab.evaluate("Object.keys(localStorage)") == []


def test_a_call_can_be_given_up_and_a_second_hold_is_a_new_call(hub, ana):
    keys = set()
    ana.route(
        "**/api/actions", lambda route: (keys.add(route.request.headers["idempotency-key"]), route.abort())
    )
    hold_for_help(ana)
    ana.locator("#help").hover()
    ana.mouse.down()
    until(lambda: ana.evaluate("1") and len(keys) == 2, "a second call")
    ana.mouse.up()
    agree(ana, "Stop trying")
    expect(ana.locator("#help-status p:visible")).to_have_count(0)
    assert not ana.evaluate("Object.keys(localStorage).filter((key) => key.includes('player:'))")


def test_cards_are_read_from_photos_out_of_reach_and_a_typed_code_does_as_well(hub, ana):
    def code(thing):
        return hub.secret_store.secret("codes", thing)

    picker, sheet = ana.get_by_label("Scan from a photo"), ana.locator("#offline-scan")
    key, door = card(hub, "props/key-bronze"), card(hub, "doors/door-101")
    leave_reach(ana)
    picker.set_input_files(photo(key))
    expect(sheet).to_contain_text(code("props/key-bronze"))
    expect(sheet.get_by_role("button", name="the key I scanned before")).to_be_hidden()
    check_access(ana)
    ana.locator("#help").click(trial=True)
    press(ana, "I take it")
    picker.set_input_files(photo(door, share=0.3, turn=-100, light=0.25))
    expect(sheet).to_contain_text(code("doors/door-101"))
    press(ana, "Unlock it with the key I scanned before")
    for typed, label in (
        (code("doors/door-101").lower(), "I go in, or out by an exit"),
        ("00000", "I take it"),
    ):
        ana.get_by_label("type its code").fill(typed)
        press(ana, "Go")
        press(ana, label)
    expect(ana.locator("#waiting")).to_contain_text("4 not sent yet")

    ana.context.set_offline(False)
    expect(ana.locator("#refusals")).to_contain_text("Nothing in this game bears that code.")
    codes = [entry.verdict.code for action in ("take", "attach", "pass") for entry in sent(hub, action)]
    assert codes == ["taken", "unlocked", "passed"]


def test_in_reach_a_photo_opens_its_cards_page_and_no_other(hub, ana):
    picker = ana.get_by_label("Scan from a photo")
    picker.set_input_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": b"no picture"})
    told(ana, "No code was found")
    segno.make("http://elsewhere.example/menu").save(poster := BytesIO(), "png", scale=8)
    picker.set_input_files(photo(Image.open(poster).convert("RGB")))
    told(ana, "not one of the game’s cards")
    picker.set_input_files(photo(card(hub, "props/ball-1")))
    expect(ana).to_have_url(re.compile(f"/c/{hub.secret_store.secret('codes', 'props/ball-1')}$"))


def test_a_page_whose_scripts_did_not_come_says_that_help_does_not_work(ana):
    expect(ana.locator("#not-ready")).to_be_hidden()
    ana.route("**/help.js", lambda route: route.abort())
    ana.reload()
    expect(ana.locator("#not-ready").get_by_role("link", name="Phone")).to_be_visible()


def test_a_second_page_needs_no_script_from_the_hub(ana, monkeypatch):
    def hang(app, filename):
        is_over.wait(60)
        return send(app, filename)

    is_over, send = threading.Event(), Flask.send_static_file
    monkeypatch.setattr(Flask, "send_static_file", hang)
    try:
        ana.goto("/?again", wait_until="commit")
        expect(ana.locator("html")).to_have_attribute("data-ready", "")
    finally:
        is_over.set()
