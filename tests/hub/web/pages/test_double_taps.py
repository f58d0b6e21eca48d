"""Every kind of button on every page of each game, and of the editor, is double-tapped."""

from contextlib import contextmanager

import pytest

from hub.rules.spec import spec_of
from tests.browser import chromium
from tests.double_taps import check_double_taps, tap_everything
from tests.hub.app.library.libraries import live_library
from tests.hub.games.ship.web.conftest import ahead, sail
from tests.hubs import EXTENDED, GAMES, TOKEN, live_hub

pytestmark = pytest.mark.slow

# These are on every staff page, and are tried with the shared pages.
FRAME = {"pause", "resume", "end", "hint", "dismiss", "/journal/…", "/nodes/…", "No", "Close", "Go"}
CORRECTIONS = {f"/correct/{section}/…" for section in ("players", "doors", "props")}


@contextmanager
def playing(game, folder, mosquitto):
    with live_hub(game, folder / "data", mosquitto.address) as hub, chromium() as browser:
        browser.expect_error("40[049]")
        yield hub, browser


def play(hub, action, /, **fields):
    assert (verdict := hub.referee.submit({"do": action, **fields}).verdict).ok, verdict


def scans(hub, *things):
    return [f"/c/{hub.secret_store.secret('codes', thing)}" for thing in things]


@pytest.fixture
def chase(tmp_path, mosquitto):
    with playing(EXTENDED, tmp_path, mosquitto) as both:
        yield both


def test_a_victims_pages(chase):
    hub, browser = chase
    play(hub, "start")
    play(hub, "take", player="ana", prop="key-bronze")
    play(hub, "attach", prop="key-gold", door="exit-east")
    play(hub, "claim", blow="kill", player="ana")
    things = ("doors/door-101", "doors/exit-east", "props/ball-1", "players/sam")
    tried = check_double_taps(browser, hub, "ana", ["/", *scans(hub, *things)])
    assert tried >= {"confirm", "deny", "attach", "pass", "take", "drop"}


def test_the_hosts_pages(chase):
    hub, browser = chase
    tried = check_double_taps(browser, hub, "host", ["/"], leave={*FRAME, *CORRECTIONS})
    play(hub, "start")
    play(hub, "kill", player="cho")
    play(hub, "claim", blow="hit", player="ben")
    tried |= check_double_taps(
        browser, hub, "host", ["/", *scans(hub, "players/ana")], leave=FRAME - {"end"} | tried
    )
    assert tried >= {"start", "hit", "confirm", "deny", "undo", "end: Yes"}


def test_the_dashboard_of_a_chase(chase):
    hub, browser = chase
    play(hub, "start")
    for victim in ("ana", "ben"):
        play(hub, "claim", blow="kill", player=victim)
    tried = check_double_taps(browser, hub, "gm", ["/"], leave=FRAME)
    play(hub, "end")
    tried |= check_double_taps(browser, hub, "gm", ["/"], leave=FRAME | tried)
    assert tried >= {"confirm", "deny", "hit", "unlock", "place", "safe", "confirm_result: Yes"}


@pytest.mark.parametrize(
    ("who", "kinds"),
    [("ada", {"badge", "acknowledge", "read", "obtain"}), ("gm", {"answer", "heal", "round"})],
)
def test_ships_pages(tmp_path, mosquitto, who, kinds):
    with playing(ahead(GAMES / "ship-cast.toml", tmp_path), tmp_path, mosquitto) as (hub, browser):
        sail(hub.referee)
        for player in ("bo", "cy"):
            hub.referee.submit({"do": "obtain", "player": player, "what": "Parrot"})
            play(hub, "send", player=player, to="ada", text="Boo")
        play(hub, "damage", player="ada", hp=3)
        tried = check_double_taps(browser, hub, who, leave=FRAME)
        others = {"ada": ["/deck/bo"], "gm": ["/combat?fighter=ada&fighter=bo", "/routine", "/visibility"]}
        tried |= check_double_taps(browser, hub, who, others[who], leave=FRAME | tried)
    assert tried >= kinds


def test_the_pages_of_a_room(tmp_path, mosquitto):
    (game := tmp_path / "game.toml").write_text(spec_of("puzzles").read_sample().text, encoding="utf-8")
    with playing(game, tmp_path, mosquitto) as (hub, browser):
        tried = check_double_taps(browser, hub, "gm", leave=FRAME)
        play(hub, "start")
        tried |= check_double_taps(browser, hub, "gm", ["/"], leave=FRAME | tried)
        tried |= check_double_taps(browser, hub, "team")
    assert tried >= {"next_hint", "add_time", "solve"}


def test_the_library_and_the_editor(tmp_path):
    with live_library(tmp_path) as organiser, chromium() as browser:
        browser.expect_error("40[049]")
        game = organiser.bring(EXTENDED)
        text, url = game.text, organiser.site.hosting.network.own_url
        page = browser.open(f"{url}/library/in/{TOKEN}", phone=True, hasty=True)
        page.goto(f"/games/{game.id}/")
        steps = page.locator("#path a").evaluate_all("(links) => links.map((link) => link.pathname)")
        tried = tap_everything(
            page,
            [*steps, "/games"],
            lambda: game.folder.file.exists() and game.folder.file.write_text(text, encoding="utf-8"),
            # These take seconds, or open the port to the network.
            leave={"play", "phones", "rehearse", "print", "provision", "fair"},
        )
    assert tried >= {"copy", "archive", "new", "add players"}
