"""The story of a night that the simulated players played, and the cue board."""

from hub.games.psychostalker.rehearsal.run_through import RunThrough
from hub.referee.live import Arrival
from tests.browser import chromium
from tests.hubs import live_hub, viewer
from tests.parts import ROOT
from tests.screenshots import save

SAMPLE = ROOT / "hub" / "games" / "psychostalker" / "sample.toml"


def play_a_night(referee):
    """The first seed that gives deaths and the wand's touch, played into the journal and confirmed."""
    began = referee.submit({"do": "start"}).t
    nights = (RunThrough(referee.snapshot(), str(seed)).play() for seed in range(200))
    night = next(n for n in nights if n.winner == "victims" and len(n.deaths) >= 2 and n.times("hit"))
    referee.learn_time(began + night.seconds + 5)
    referee.decide([Arrival(round(began + beat.t, 3), beat.input, "gm") for beat in night.beats])
    assert referee.submit({"do": "confirm_result"}).verdict.ok


def take(folder):
    with live_hub(SAMPLE, folder, url="http://192.168.8.2:8080") as hub, chromium() as browser:
        home = f"http://127.0.0.1:{hub.settings.port}"
        desk = browser.open(f"{home}/in/{hub.token(viewer('gm'))}")
        desk.goto("/cues")
        save(desk, "cues", clip={"x": 0, "y": 0, "width": 1440, "height": 760})
        play_a_night(hub.referee)
        for player in hub.referee.game.setup.players:
            hub.referee.submit({"do": "safe", "player": player})
        desk.goto("/story")
        desk.locator("#moments .is-death").last.click()
        save(desk, "story", full_page=True)
