"""The dashboard, the phones and the public screen, some minutes into the sample game."""

from contextlib import ExitStack, contextmanager

from playwright.sync_api import expect

from hub.games import spec_of
from nodes.simulated import SimulatedNode
from tests.browser import chromium
from tests.hubs import live_hub, viewer
from tests.parts import until
from tests.screenshots import save

# Seconds since the step before, then the node and the tags that are tapped on it. None is a phone's input.
NIGHT = [
    (20, "door-102", "ana"),
    (25, "door-101", "ben brick ben"),
    (20, "station-3", "cho"),
    (15, "door-103", "eli wrench eli"),
    (30, "door-204", "key-bronze ana"),
    (12, None, {"do": "take", "player": "ana", "prop": "key-silver"}),
    (20, "station-3", "dev"),
    (25, "door-301", "dev femur dev"),
    (15, "door-302", "cho"),
    (5, None, {"do": "take", "player": "cho", "prop": "key-iron"}),
    (50, "door-203", "eli sam"),
    (6, "glove", "eli"),
    (45, "station-2", "ben"),
    (40, "station-3", "sam"),
    (20, None, {"do": "read", "player": "ana", "prop": "clue-diary"}),
    (15, "door-201", "cho"),
    (30, "door-401", "key-silver ana"),
    (14, "door-204", "ben"),
]


@contextmanager
def sample_night(folder):
    (game := folder / "game.toml").write_text(spec_of("psychostalker").read_sample().text)
    with live_hub(game, folder / "data") as hub, ExitStack() as stack:
        referee, setup = hub.referee, hub.referee.setup
        nodes = {
            node: stack.enter_context(SimulatedNode(node, hub.broker.address_for(node), folder / node))
            for node in setup.nodes
        }
        until(lambda: all(map(hub.gateway.roster.is_online, nodes)), "the nodes")
        referee.submit({"do": "start"})
        for wait, node, what in NIGHT:
            referee.learn_time(referee.clock.now() + wait)
            if node is None:
                referee.submit(what, f"player:{what['player']}")
                continue
            for tag in what.split():
                referee.submit({"do": "tap", "node": node, "tag": tag}, f"node:{node}")
        yield hub


def take(folder):
    with sample_night(folder) as hub, chromium() as browser:
        dashboard = browser.open(hub.link(viewer("gm")))
        expect(dashboard.locator("#health")).not_to_contain_text("offline")
        dashboard.locator(".game-title").click()
        expect(dashboard.locator("#muted")).to_be_hidden()
        save(dashboard, "dashboard", clip={"x": 0, "y": 0, "width": 1440, "height": 880})
        phone = browser.open(hub.link(viewer("ana")), phone=True)
        hub.referee.submit({"do": "take", "player": "ana", "prop": "key-gold"})
        expect(phone.locator("#holds")).to_be_visible()
        save(phone, "running-victim")
        phone.goto(f"/c/{hub.secret_store.secret('codes', 'doors/exit-east')}")
        save(phone, "running-scan")
        hub.referee.submit({"do": "hit", "player": "dev"})
        save(browser.open(hub.link(viewer("host")), phone=True), "running-host")
        hub.referee.submit({"do": "unlock", "door": "exit-east"})
        hub.referee.submit({"do": "pass", "player": "ana", "door": "exit-east"})
        save(
            browser.open(hub.link(viewer("screen")), viewport={"width": 1100, "height": 620}),
            "running-screen",
        )
