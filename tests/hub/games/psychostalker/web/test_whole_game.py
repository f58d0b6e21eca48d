"""A game master and three phones play a round in Chromium."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from nodes.simulated import SimulatedNode
from tests.browser import check_access, chromium
from tests.hub.games.psychostalker.web.phones import agree, door, phones, place, press, scan, told
from tests.hub.web.pages.reading import variant
from tests.hubs import EXTENDED, SMALL, live_hub, viewer
from tests.parts import until

pytestmark = pytest.mark.slow


def test_with_simulated_nodes(tmp_path):
    with live_hub(EXTENDED, tmp_path / "data") as hub, ExitStack() as stack:
        setup = hub.referee.setup
        nodes = {
            node: stack.enter_context(SimulatedNode(node, hub.broker.address_for(node), tmp_path / node))
            for node in setup.nodes
        }

        def tap(node, *things):
            for thing in things:
                line = hub.referee.last_line
                nodes[node].tap(setup.tagged[thing][1].tags[0])
                until(lambda line=line: hub.referee.last_line > line, "the tap")

        browser = stack.enter_context(chromium())
        master = browser.open(hub.link(viewer("gm")))
        ana, ben, sam = phones(browser, hub, "ana", "ben", "sam")
        checklist = master.locator("#checklist")
        expect(checklist).to_contain_text("Every node is heard")
        expect(checklist).to_contain_text("Nodes not yet test-tapped: 9")
        for node in nodes.values():
            node.press()
        expect(checklist).to_contain_text("Every node is test-tapped")
        check_access(master)
        press(master, "Start")
        expect(ana.locator(".phase")).to_have_text("Running")

        expect(door(master, "door-101")).to_have_accessible_name("Door 101: locked, bronze lock")
        tap("door-101", "key-bronze", "ana")
        expect(door(master, "door-101")).to_have_accessible_name("Door 101: unlocked, bronze lock")
        expect(place(master, "room-101")).to_contain_text("Ana, victim, last seen here")
        expect(master.locator("#feed")).to_contain_text("The bronze key unlocks Door 101.")

        tap("glove", "ben")
        expect(ben.locator("h1")).to_have_text("Zombie")
        expect(sam.locator(".identity")).to_contain_text("2 victims left")
        tap("door-202", "ball-3", "ben")
        expect(ben.locator("#carrying time")).to_have_text(re.compile(r"^1:\d\d$"))
        check_access(ben)
        nodes["glove"].press()
        expect(sam.locator("#retreat li").last).to_have_text("Room 202")
        check_access(sam)
        tap("door-202", "sam")
        expect(sam.locator("#retreat")).to_have_count(0)

        tap("exit-east", "key-gold", "sign-ana")
        expect(place(master, "quad")).to_contain_text("Ana")
        tap("wand", "ana")
        expect(ana.locator("#holds")).to_contain_text("The artifact")
        tap("wand", "sam")
        expect(master.locator("#result h2")).to_have_text("The victims win")
        expect(ana.locator(".identity")).to_contain_text("not yet confirmed")

        press(ana, "I’m safe")
        expect(master.locator("#roll-call")).to_contain_text("3 not yet safe")
        nodes["landing"].stop()
        expect(master.locator("#result")).to_contain_text("Not heard: landing.")
        check_access(master)
        agree(master, "Confirm the result")
        expect(ben.locator(".identity")).to_contain_text("the living victims win: Ana, Cho.")


def test_with_no_nodes_and_ten_codes_in_ten_tabs(tmp_path):
    game = variant(SMALL, tmp_path, {"nodes": None, "players": {"cho": {"role": "out"}}})
    with live_hub(game, tmp_path / "data") as hub, chromium() as browser:
        master = browser.open(hub.link(viewer("gm")))
        ana, ben, sam = phones(browser, hub, "ana", "ben", "sam")
        press(master, "Start")
        expect(ana.locator(".phase")).to_have_text("Running")
        streams = []
        ana.context.on("request", lambda r: "/api/stream" in r.url and streams.append(r.frame.page))

        walk = [
            ("props/clue-1", "Read clue 1", "Ana reads"),
            ("doors/door-102", "Go through to Room 102", "Ana goes through"),
            ("props/ball-2", "Take ball 2", "Ana takes"),
            ("props/key-bronze", "Take the bronze key", "Ana takes"),
            ("doors/door-101", "Unlock it with the bronze key", "unlocks Door 101"),
            ("props/key-silver", None, None),
            ("doors/door-201", "Unlock it with the silver key", "unlocks Door 201"),
            ("doors/exit-east", None, None),
            ("props/key-gold", "Unlock the east exit", "unlocks the east exit"),
            ("doors/exit-east", None, None),
        ]
        tabs = []
        for thing, offer, answer in walk:
            tabs.append(tab := scan(ana, hub, thing))
            if offer:
                press(tab, offer)
                told(tab, answer)
            elif len(tabs) == 8:
                expect(tab.locator("#finding")).to_have_text("Locked: gold lock.")
                expect(ana.locator("#doors")).to_contain_text("The east exit")
        assert len(ana.context.pages) == 11
        assert not set(streams) & set(tabs)
        expect(tabs[0].locator("blockquote")).to_have_text("It sleeps among the overdue.")
        expect(ana.locator("#clues")).to_contain_text("It sleeps among the overdue.")
        check_access(ana)
        check_access(tabs[-1])

        press(ana, "I hit the stalker with ball 2")
        press(sam, "That is true")
        press(sam, "I have reached the room")
        press(tabs[-1], "Escape")
        expect(ana.locator("h1")).to_have_text("Escaped")

        ben.get_by_label("type its code").fill(hub.secret_store.secret("codes", "props/ball-1").lower())
        ben.keyboard.press("Enter")
        press(ben, "Take ball 1")
        press(sam, "Ben")
        press(ben, "That is true")

        expect(master.locator("#result")).to_contain_text("The victims win")
        press(master, "Confirm the result")
        expect(sam.locator(".identity")).to_contain_text("The victims who escaped win: Ana.")
        screen = browser.open(hub.link(viewer("screen")))
        expect(screen.locator(".exit-signs")).to_have_text("Ana got out by the east exit")
        check_access(screen)
