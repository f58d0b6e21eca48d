"""The speaker page and the cue board, in Chromium."""

import math
import struct
import wave

import pytest
from playwright.sync_api import expect

from hub.cues.stage import Stage
from props.gamefile.cues import SOUNDS
from tests.browser import check_access, chromium
from tests.hub.cues.theatre import with_cues
from tests.hubs import Api, live_hub, viewer
from tests.parts import until

pytestmark = pytest.mark.slow

CUES = """
dirge = { verdict = "killed", sound = "dirge.wav" }
knock = { sound = "knock" }
broken = { sound = "broken.mp3" }
"""
DIRGE_S, KNOCK_S = 120, 2.5

NOTE_EACH_START = """() => {
  const start = AudioBufferSourceNode.prototype.start;
  window.started = [];
  AudioBufferSourceNode.prototype.start = function () {
    started.push(this.buffer.duration);
    start.call(this);
  };
}"""

HEAR_NO_ANSWER = """() => {
  const send = fetch;
  window.fetch = (...request) => send(...request).then(() => new Promise(() => {}));
}"""

MEASURE = """async () => {
  const { SOUNDS } = await import("/static/cues/sounds.js");
  const { RATE, filter } = await import("/static/cues/synth.js");
  const loudest = (samples) => {
    let most = 0;
    for (let at = 0; at < samples.length; at += RATE / 10) {
      most = Math.max(most, samples.subarray(at, at + 0.4 * RATE).reduce((sum, x) => sum + x * x, 0));
    }
    return 10 * Math.log10(most / (0.4 * RATE));
  };
  return Object.fromEntries(Object.entries(SOUNDS).map(([name, make]) => {
    const [samples, phone] = [make(), filter("high")];
    return [name, {
      peak: samples.reduce((most, x) => Math.max(most, Math.abs(x)), 0),
      ends: Math.abs(samples[0]) + Math.abs(samples.at(-1)),
      db: loudest(samples),
      phone_db: loudest(samples.map((x) => phone(x, 300))),
    }];
  }));
}"""


@pytest.fixture
def hall(tmp_path, mosquitto):
    """A hub, a browser, and a phone on the speaker page that has not been touched."""
    with wave.open(str(tmp_path / "dirge.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(
            struct.pack("<40h", *(int(9000 * math.sin(n * math.tau / 40)) for n in range(40))) * 200 * DIRGE_S
        )
    (tmp_path / "broken.mp3").write_bytes(b"This is no sound.")
    with (
        live_hub(with_cues(tmp_path, CUES), tmp_path / "data", mosquitto.address) as hub,
        chromium() as browser,
    ):
        Api(hub.url).do("start")
        page = browser.open(f"{hub.url}/speaker/in/{hub.token(viewer('screen'))}", phone=True)
        page.evaluate(NOTE_EACH_START)
        yield hub, browser, page


def switch_on(hub, page):
    page.get_by_role("button", name="Switch the sound on").click()
    expect(page.locator("#speaker")).to_have_attribute("data-state", "on")
    until(hub.parts[Stage].speakers.listening)
    expect(page.get_by_text("A sound file cannot be played")).to_be_visible()


def play(hub, page, cue, seconds):
    """On a crowded machine a sound can come too late to be played, so it is fired until one is."""

    def is_heard():
        hub.parts[Stage].fire_by_hand(cue)
        page.wait_for_timeout(300)
        return seconds in [round(each, 1) for each in page.evaluate("started")]

    until(is_heard, cue)


def test_it_waits_for_a_touch_then_plays_and_stops_for_help(hall):
    hub, _, page = hall
    check_access(page)
    Api(hub.url).do("kill", player="ana")
    until(lambda: hub.parts[Stage].fired["dirge"])
    switch_on(hub, page)
    play(hub, page, "knock", KNOCK_S)
    assert max(page.evaluate("started")) == KNOCK_S
    play(hub, page, "dirge", DIRGE_S)
    expect(page.locator("#speaker")).to_have_attribute("data-state", "playing")
    Api(hub.url).do("help", player="ben")
    expect(page.locator("#speaker")).to_have_attribute("data-state", "on")


def test_out_of_range_it_falls_silent_and_catches_nothing_up(hall):
    hub, browser, page = hall
    browser.expect_error("ERR_INTERNET_DISCONNECTED")
    switch_on(hub, page)
    play(hub, page, "dirge", DIRGE_S)
    page.context.set_offline(True)
    expect(page.locator("#speaker")).to_have_attribute("data-state", "lost")
    page.evaluate("started.length = 0")
    hub.parts[Stage].fire_by_hand("dirge")
    page.context.set_offline(False)
    expect(page.locator("#speaker")).to_have_attribute("data-state", "on")
    play(hub, page, "knock", KNOCK_S)
    assert max(page.evaluate("started")) == KNOCK_S


def test_the_board_fires_a_cue(hall):
    hub, browser, _ = hall
    board = browser.open(hub.link(viewer("gm")))
    board.get_by_role("button", name="Knock").click()
    expect(board.locator(".toast")).to_have_text("Fired: knock.")
    board.goto("/cues")
    board.get_by_role("button", name="Fire Knock").click()
    expect(board.locator("#cue-knock")).to_contain_text("Fired 2×")
    check_access(board)


def test_a_press_that_is_taken_for_a_retry_says_that_it_fired_nothing(hall):
    hub, browser, _ = hall
    board = browser.open(hub.link(viewer("gm")))
    board.evaluate(HEAR_NO_ANSWER)
    board.get_by_role("button", name="Knock").click()
    until(lambda: hub.parts[Stage].fired["knock"])
    board.goto("/cues")
    board.get_by_role("button", name="Fire Knock").click()
    expect(board.locator(".toast")).to_contain_text("so this one did nothing. Fired: knock.")
    assert hub.parts[Stage].fired["knock"] == 1
    board.get_by_role("button", name="Fire Knock").click()
    expect(board.locator(".toast")).to_have_text("Fired: knock.")
    assert hub.parts[Stage].fired["knock"] == 2


def test_every_sound_is_about_as_loud_carries_on_a_phone_and_neither_clips_nor_clicks(hall):
    measured = hall[2].evaluate(MEASURE)
    assert tuple(measured) == SOUNDS
    for name, sound in measured.items():
        assert sound["peak"] < 0.9, name
        assert sound["ends"] == 0, name
        assert -15.5 < sound["db"] < -12.5, name
        assert sound["phone_db"] > -23, name
