"""Music, pictures and video on the speaker page, in Chromium."""

import wave

import pytest
from PIL import Image
from playwright.sync_api import expect

from hub.cues.stage import Stage
from hub.web.cues.speaker import SHORT_MUSIC
from tests.browser import chromium
from tests.hub.cues.theatre import with_cues
from tests.hubs import Api, live_hub, viewer
from tests.parts import until

pytestmark = pytest.mark.slow

CUES = """
map = { picture = "map.png", speaker = "attic" }
film = { video = "film.webm", loop = true }
once = { video = "film.webm" }
long = { music = "long.wav", fade_s = 0.5 }
hum = { music = "latch", fade_s = 60 }
"""

RECORD = """async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 36 });
  const [pen, stream] = [canvas.getContext("2d"), canvas.captureStream()];
  const recorder = new MediaRecorder(stream, { mimeType: "video/webm;codecs=vp8" });
  const done = new Promise((resolve) => (recorder.ondataavailable = resolve));
  let frames = 0;
  const timer = setInterval(() => pen.fillRect(frames++ % 64, 0, 1, 36), 30);
  await new Promise((resolve) => { recorder.onstart = resolve; recorder.start(); });
  await new Promise((resolve) => setTimeout(resolve, 1200));
  recorder.stop();
  clearInterval(timer);
  return [...new Uint8Array(await (await done).data.arrayBuffer())];
}"""

NOTE_FADERS = """() => {
  const connect = AudioBufferSourceNode.prototype.connect;
  AudioBufferSourceNode.prototype.connect = function (node) {
    window.music = { loop: this.loop, gain: node.gain };
    return connect.call(this, node);
  };
}"""


@pytest.fixture
def hall(tmp_path, mosquitto):
    Image.new("RGB", (64, 36), "red").save(tmp_path / "map.png")
    with (
        live_hub(with_cues(tmp_path, CUES), tmp_path / "data", mosquitto.address) as hub,
        chromium() as browser,
    ):
        Api(hub.url).do("start")
        yield hub, browser.open(f"{hub.url}/speaker/in/{hub.token(viewer('screen'))}")


def switch_on(page):
    page.get_by_role("button", name="Switch the sound on").click()
    expect(page.locator("#speaker")).to_have_attribute("data-state", "on")


def test_a_picture_follows_the_speakers_name_also_when_the_game_renames_it(hall):
    hub, page = hall
    switch_on(page)
    hub.parts[Stage].fire_by_hand("map")
    page.get_by_label("This speaker is").select_option("attic")
    expect(page.locator("#curtain img")).to_have_js_property("naturalWidth", 64)
    Api(hub.url).do("edit", patch={"cues": {"map": {"speaker": "loft"}}})
    expect(page.get_by_label("This speaker is")).to_have_value("loft")
    until(lambda: hub.parts[Stage].speakers.listening() == ["loft"])
    expect(page.locator("#curtain img")).to_be_visible()


def test_any_screen_plays_video_untouched_until_it_ends_or_help_is_called(hall, tmp_path):
    hub, page = hall
    (tmp_path / "film.webm").write_bytes(bytes(page.evaluate(RECORD)))
    hub.parts[Stage].fire_by_hand("film")
    page.goto("/")
    page.evaluate("import('/static/cues/screen.js').then(() => {})")
    video = page.locator("#curtain video")
    until(lambda: video.evaluate("it => it.loop && it.currentTime > 0 && it.videoWidth === 64"), "the film")
    hub.parts[Stage].fire_by_hand("once")
    expect(video).to_have_count(0)
    hub.parts[Stage].fire_by_hand("film")
    expect(video).to_be_visible()
    Api(hub.url).do("help", player="ben")
    expect(video).to_have_count(0)


def test_music_loops_and_fades_in_and_help_cuts_it_with_no_fade(hall):
    hub, page = hall
    page.evaluate(NOTE_FADERS)
    switch_on(page)
    hub.parts[Stage].fire_by_hand("hum")
    until(lambda: page.evaluate("window.music?.loop && music.gain.value > 0"), "the music")
    assert page.evaluate("music.gain.value") < 0.9
    expect(page.locator("#speaker")).to_have_attribute("data-state", "playing")
    Api(hub.url).do("help", player="ben")
    expect(page.locator("#speaker")).to_have_attribute("data-state", "on")


NOTE_STREAMS = """() => {
  const play = HTMLAudioElement.prototype.play;
  HTMLAudioElement.prototype.play = function () {
    window.stream = this;
    return play.call(this);
  };
}"""


def test_long_music_is_streamed_and_a_reloaded_page_joins_it_where_it_is(hall, tmp_path):
    hub, page = hall
    with wave.open(str(tmp_path / "long.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x70\x90" * SHORT_MUSIC)
    hub.parts[Stage].fire_by_hand("long")
    for is_first in (True, False):
        page.reload()
        page.evaluate(NOTE_STREAMS)
        page.get_by_role("button", name="Switch the sound on").click()
        until(lambda: page.evaluate("window.stream?.loop && !stream.muted"), "the music")
        if is_first:
            until(lambda: page.evaluate("stream.currentTime > 2"), "two seconds of it")
    assert page.evaluate("stream.played.length ? stream.played.start(0) : stream.currentTime") > 2
    assert Api(hub.url).request("/api/cues/long/end", {})[1]["ok"]
    expect(page.locator("#speaker")).to_have_attribute("data-state", "on")
