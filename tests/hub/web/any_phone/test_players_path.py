"""A player's whole path, help first, in Firefox and in WebKit, over plain HTTP."""

from contextlib import contextmanager, suppress

import pytest

from hub.rules.spec import spec_of
from tests.browser import LAN_NAME, UNHURRIED
from tests.hub.web.any_phone.drivers import ELEMENT, DriverError, firefox, webkit
from tests.hub.web.any_phone.wifi import Wifi
from tests.hub.web.pages.photos import card, photo
from tests.hub.web.pages.test_live import sent
from tests.hubs import SMALL, live_hub, viewer
from tests.parts import until

# One script asks both things, or the page that is ready could be the one that is being left.
BUTTON = """
  if (!("ready" in document.documentElement.dataset)) return null;
  const scope = document.querySelector("dialog[open]") ?? document;
  const shown = [...scope.querySelectorAll("button")].filter((button) => button.getClientRects().length);
  const button = shown.find((button) => button.innerText.trim() === arguments[0]);
  button?.scrollIntoView({ block: "center" });
  return button;
"""

pytestmark = pytest.mark.slow


class Phone:
    def __init__(self, driver, wifi):
        self.driver, self.wifi = driver, wifi

    @contextmanager
    def at(self, game, folder):
        with live_hub(game, folder / "data") as hub:
            self.wifi.hub_port = hub.settings.port
            yield hub
            self.driver.command("Navigate", url="about:blank")

    def sign_in(self, hub, player):
        self.driver.command("Navigate", url=f"http://{LAN_NAME}/in/{hub.token(viewer(player))}")
        assert self.driver.run("return window.isSecureContext") is False
        self.wait_for("return 'ready' in document.documentElement.dataset")

    def wait_for(self, script, *arguments):
        def answer():
            # A page that is being left answers with an error.
            with suppress(DriverError):
                return self.driver.run(script, *arguments)

        return until(answer, f"{script} {arguments}")

    def shows(self, words):
        try:
            self.wait_for("return document.body.innerText.includes(arguments[0])", words)
        except AssertionError as error:
            error.add_note(self.driver.run("return document.body.innerText"))
            raise

    def press(self, label):
        button = self.wait_for(BUTTON, label)
        self.driver.run(UNHURRIED)
        self.driver.command("ElementClick", id=button[ELEMENT])

    def enter(self, selector, text):
        field = self.wait_for("return document.querySelector(arguments[0])", selector)
        self.driver.command("ElementSendKeys", id=field[ELEMENT], text=text)

    def hold_for_help(self, outcome):
        def finger(*steps):
            self.driver.command("PerformActions", actions=[{"type": "pointer", "id": "1", "actions": steps}])

        button = self.wait_for("return document.getElementById('help')")
        finger(
            {"type": "pointerMove", "origin": button, "x": 0, "y": 0}, {"type": "pointerDown", "button": 0}
        )
        self.shows(outcome)
        finger({"type": "pointerUp", "button": 0})


@pytest.fixture(scope="module", params=[firefox, webkit])
def phone(request, tmp_path_factory):
    with Wifi() as wifi, request.param(tmp_path_factory.mktemp("browser"), wifi.port) as driver:
        yield Phone(driver, wifi)


def test_a_victim_calls_for_help_scans_leaves_the_wifi_and_locks_her_screen(phone, tmp_path):
    def do(action, **fields):
        hub.referee.submit({"do": action, **fields})

    ana, wifi, driver = phone, phone.wifi, phone.driver
    with phone.at(SMALL, tmp_path) as hub:
        do("start")
        ana.sign_in(hub, "ana")
        ana.hold_for_help("Delivered.")
        ana.shows("Ana calls for help")
        ana.press("I’m safe")
        ana.shows("knows that you are safe")
        do("all_clear")
        do("resume")

        ana.shows("I hit the stalker")
        ana.enter("#typing [name=code]", hub.secret_store.secret("codes", "props/ball-1"))
        ana.press("Go")
        ana.press("Take ball 1")
        ana.shows("You hold it")

        (picture := tmp_path / "photo.jpg").write_bytes(photo(card(hub, "props/key-bronze"))["buffer"])
        ana.wait_for("return Boolean(window.jsQR)")
        with wifi.out_of_range():
            ana.enter("#photo", str(picture))
            ana.press("I take it")
            ana.shows("1 not sent yet")
            ana.hold_for_help("NOT delivered.")
        ana.shows("Delivered.")
        (_, key) = until(lambda: len(takes := sent(hub, "take")) == 2 and takes, "the kept deed")
        assert (key.verdict.code, key.t < sent(hub, "help")[1].t) == ("taken", True)

        do("all_clear")
        ana.sign_in(hub, "ana")
        with driver.frozen(), wifi.out_of_range():
            do("help", player="ben")
        ana.shows("Ben calls for help")


@pytest.mark.parametrize("rules", ["ship", "puzzles"])
def test_a_player_of_another_game_calls_for_help_and_gets_a_hint(phone, tmp_path, rules):
    (game := tmp_path / "game.toml").write_text(spec_of(rules).read_sample().text, encoding="utf-8")
    with phone.at(game, tmp_path) as hub:
        player = next(iter(hub.referee.setup.players))
        if hub.referee.snapshot().phase == "setup":
            hub.referee.submit({"do": "start"})
        phone.sign_in(hub, player)
        phone.hold_for_help("Delivered.")
        phone.press("I’m safe")
        phone.shows("knows that you are safe")
        hub.referee.submit({"do": "hint", "text": "Try the purser", "player": player})
        phone.shows("Try the purser")
