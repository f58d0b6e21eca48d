"""The pictures of Puzzles: the larger sample, after an evening of simulated teams."""

from contextlib import ExitStack
from random import Random

from playwright.sync_api import expect

from hub.games.puzzles.demo import NAMES
from hub.games.puzzles.team import deeds, next_puzzle
from nodes.simulated import SimulatedNode
from tests.browser import chromium
from tests.hub.app.library.libraries import live_library
from tests.hub.games.puzzles.rooms import LIGHTHOUSE
from tests.hubs import TOKEN, Api, live_hub, viewer
from tests.screenshots import save

TV = {"width": 1280, "height": 720}
TEAMS = (*NAMES, "Mostly Harmless", "Room for Error")
HARD = {"boat": 2.4, "signal": 1.6, "combination": 1.4}


def play(hub, chance, puzzles=99):
    referee, api = hub.referee, Api(hub.url)
    api.do("start")
    for _ in range(puzzles):
        game = referee.snapshot()
        if game.phase != "running" or not (puzzle := next_puzzle(game, chance)):
            return
        seconds = chance.lognormvariate(5.5, 0.55) * HARD.get(puzzle, 1)
        referee.transact(lambda tx, seconds=seconds: tx.learn_time(referee.clock.now() + seconds))
        if seconds > 450:
            api.do("next_hint", puzzle=puzzle)
        if referee.snapshot().played > 4600:
            return
        for deed in deeds(game, puzzle):
            if deed["do"] != "tap" or deed["node"] not in game.setup.puzzles[puzzle].put:
                referee.submit(deed, f"node:{deed['node']}" if "node" in deed else "gm")


def take(folder):
    (folder / "game.toml").write_text(LIGHTHOUSE.read_text(encoding="utf-8"), encoding="utf-8")
    with live_hub(folder / "game.toml", folder / "data") as hub, chromium() as browser, ExitStack() as stack:
        api, chance = Api(hub.url), Random(4)
        for name in TEAMS:
            api.do("team", name=name)
            play(hub, chance)
            api.do("end")
            api.request("/puzzles/next-team", {})
        nodes = {
            node: stack.enter_context(SimulatedNode(node, hub.broker.address_for(node), folder / node))
            for node in hub.referee.setup.nodes
        }
        desk = browser.open(hub.link(viewer("gm")))
        screen = browser.open(hub.link(viewer("screen")), viewport=TV)
        phone = browser.open(hub.link(viewer("team")), phone=True)
        expect(desk.get_by_text("11 of 11 online")).to_be_visible()
        nodes["intake"].set_switch(False)
        nodes["port"].put("D2000001")
        api.do("team", name="The Stowaways")
        api.do("reset", task="props/logbook", done=True)
        expect(desk.locator("#reset .wrong")).to_have_count(1)
        save(desk, "puzzles-reset")
        nodes["port"].hold()
        play(hub, Random(1), puzzles=4)
        api.do("tap", node="tank", tag="can-2")
        api.do("hint", text="The tide table is behind the calendar.")
        for page in (desk, screen, phone):
            expect(page.get_by_text("The tide table is behind").first).to_be_visible()
        save(desk, "puzzles-dashboard")
        screen.mouse.click(5, 5)
        expect(screen.locator("#sound-on")).to_be_hidden()
        save(screen, "puzzles-screen")
        save(phone, "puzzles-phone")
        desk.goto("/puzzles/figures")
        save(desk, "puzzles-figures", full_page=True)
        desk.goto("/puzzles/try?puzzle=course&m=put/chart/compass&hand=dividers")
        save(desk, "puzzles-try")
    with live_library(folder / "library") as organiser, chromium() as browser:
        room = organiser.sample("puzzles")
        page = browser.open(f"http://127.0.0.1:{organiser.site.hosting.network.port}/in/{TOKEN}")
        page.goto(f"/games/{room.id}/puzzles?thing=puzzles/chant")
        save(page, "puzzles-editor")
