"""Running a round, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import check_access
from tests.hub.games.psychostalker.web.phones import agree, door, phones, place, press, scan, told
from tests.hubs import viewer

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_each_correction_takes_two_clicks_and_can_be_undone(hub, browser):
    hub.referee.submit({"do": "start"})
    master = browser.open(hub.link(viewer("gm")))
    game = hub.referee.game

    def correct(mark, label, answer):
        mark.click()
        expect(master.locator("#sheet")).to_be_visible()
        master.locator("#sheet").get_by_role("button", name=label, exact=True).click()
        told(master, answer)

    ana = master.locator('#cast [data-load="/correct/players/ana"]')
    correct(ana, "Kill", "Ana is killed")
    correct(ana, "Revive", "Ana is alive again")
    correct(ana, "Lunged for a tag", "A foul by Ana")
    correct(master.locator("#props").get_by_text("silver lock"), "Door 202", "Door 202")
    correct(master.locator("#map").get_by_text("ball 1"), "Room 102", "Room 102")
    expect(place(master, "room-102")).to_contain_text("ball 1")
    correct(door(master, "door-101"), "Unlock", "unlocks Door 101")
    unlocking = hub.referee.last_line
    assert (game.doorways["door-202"].locked, game.doorways["door-101"].locked) == (True, False)

    hub.referee.submit({"do": "pass", "player": "ben", "door": "door-101"})
    press(master, f"Undo line {unlocking}")
    expect(master.locator("#sheet del")).to_have_text("Ben goes through Door 101.")
    expect(master.locator("#sheet ins")).to_contain_text("locked")
    check_access(master)
    assert not game.doorways["door-101"].locked
    press(master, "Undo it")
    expect(door(master, "door-101")).to_have_accessible_name("Door 101: locked, bronze lock")
    expect(place(master, "hall-1")).to_contain_text("Ben")


def test_a_stuck_game_brings_a_nudge_and_a_hint_reaches_only_its_player(hub, browser):
    hub.referee.submit({"do": "start"})
    master = browser.open(hub.link(viewer("gm")))
    ana, ben = phones(browser, hub, "ana", "ben")
    moved = hub.referee.submit({"do": "arrive", "player": "ana", "at": "hall-2"}).t
    hub.referee.learn_time(moved + 241)
    hub.referee.submit({"do": "tick"})
    expect(place(master, "hall-2")).to_contain_text("4 minutes ago")
    expect(master.locator("#nudge")).to_be_hidden()
    hub.referee.learn_time(moved + 301)
    hub.referee.submit({"do": "tick"})
    expect(master.locator("#nudge")).to_be_visible()

    for whom, text in (("To Ana", "Look upstairs"), ("To everyone", "Hurry")):
        master.get_by_label("Hint", exact=True).fill(text)
        master.get_by_label("To whom").select_option(label=whom)
        press(master, "Send")
        expect(ana.locator("#hints")).to_contain_text(text)
        told(master, text)
    expect(ben.locator("#hints")).to_contain_text("Hurry")
    expect(ben.locator("#hints")).not_to_contain_text("upstairs")


def test_a_held_report_counts_when_the_game_master_says_that_it_happened(hub, browser):
    hub.referee.submit({"do": "start"})
    hub.referee.learn_time(600)
    hub.referee.hold("door-101", {"do": "tap", "node": "door-101", "uid": "000B1234"}, "door-101/old/1")
    hub.notices.post("node_flooding", "door-102 sends too much.")
    master = browser.open(hub.link(viewer("gm")))
    master.get_by_label("When it happened").select_option(label="5 minutes before it was heard")
    press(master, "Count it")
    expect(master.locator("#feed li").first).to_contain_text("unlocks Door 101. 5 minutes ago")
    press(master, "Dismiss")
    expect(master.locator("#alerts")).to_be_hidden()


def test_the_clock_can_be_set_from_the_browser(hub, browser):
    hub.referee.clock.sure = False
    hub.referee.save_facts(created=hub.referee.query_journal(lambda journal: journal.fact("created")) - 3600)
    master = browser.open(hub.link(viewer("gm")))
    press(master, "Set the clock from this device")
    expect(master.locator("#alerts")).to_be_hidden()
    assert hub.referee.clock.now() > 3600


def test_a_host_hides_the_props_and_runs_the_round_from_a_phone(hub, browser):
    (host,) = phones(browser, hub, "host")
    press(host, "Switch placing on")
    expect(host.locator("#checklist")).to_contain_text("Props not yet placed: 11")
    scan(host, hub, "props/key-bronze")
    press(scan(host, hub, "doors/door-101"), "The bronze key is at Room 101")
    expect(host.locator("#checklist")).to_contain_text("Props not yet placed: 10")
    expect(host.locator("#checklist")).not_to_contain_text("The game can be won")
    press(host, "Start")
    told(host, "not ready")
    press(scan(host, hub, "doors/door-202"), "The bronze key is at Room 202")
    expect(host.locator("#checklist")).to_contain_text("The game can be won")
    check_access(host)

    press(host, "Start")
    expect(host.locator("h1")).to_have_text("Stalker")
    expect(host.locator("#map")).to_have_count(0)
    hub.referee.submit({"do": "tap", "node": "glove", "tag": "ana"})
    expect(host.locator(".identity")).to_contain_text("2 victims left")
    check_access(host)
    agree(host, "Undo it")
    expect(host.locator(".identity")).to_contain_text("3 victims left")
    press(host, "Pause")
    agree(host, "Look at everything")
    expect(place(host, "room-202")).to_contain_text("bronze key")
    press(host, "Resume")
    expect(host.locator("#map")).to_have_count(0)

    agree(host, "End")
    agree(host, "Confirm the result")
    host.get_by_role("link", name="Next round").click()
    host.get_by_label("The stalker").select_option(label="Ben")
    host.get_by_role("checkbox", name="Cho", exact=True).uncheck()
    press(host, "New round")
    told(host, "Ben is the stalker, and so the host.")
    expect(host.locator("h1")).to_have_text("Players")
    host.goto("/setup")
    expect(host.locator("#hiding label")).to_have_text(["The bronze key", "The bronze key"])
    roles = {player: listed.role for player, listed in hub.referee.setup.players.items()}
    assert roles == {"sam": "victim", "ana": "victim", "ben": "stalker", "cho": "out"}


def test_a_host_starts_from_any_page_and_finds_a_caller_with_one_press(hub, browser):
    browser.expect_error("403")
    (host,) = phones(browser, hub, "host")
    assert host.locator("#map .scroll").evaluate("map => map.scrollWidth <= map.clientWidth")
    host.goto("/journal")
    press(host, "Start")
    expect(host.locator("h1")).to_have_text("Stalker")
    hub.referee.submit({"do": "arrive", "player": "ana", "at": "room-202"})
    hub.referee.submit({"do": "help", "player": "ana"})
    press(host, "Show where they are")
    expect(host.locator("#calls")).to_contain_text("Ana was last seen at Room 202")


def test_a_slip_of_the_stalkers_thumb_does_not_end_the_game(hub, browser):
    hub.referee.submit({"do": "start"})
    hub.referee.submit({"do": "edit", "patch": {"extended": True}})
    (host,) = phones(browser, hub, "host")
    press(host, "The wand touched me")
    press(host, "No")
    press(host, "I was hit")
    told(host, "retreat")
    agree(host, "The wand touched me")
    expect(host.locator("#result")).to_contain_text("The victims win")


def test_every_page_passes_axe_and_shows_markup_in_a_name_as_text(hub, browser):
    master = browser.open(hub.link(viewer("gm")).replace("/in/", "/in?no="))
    check_access(master)
    master.get_by_label("Token or link").fill(hub.link(viewer("gm")))
    press(master, "Sign in")
    master.get_by_role("link", name="Players").click()
    master.get_by_label("Name", exact=True).fill(MARKUP)
    press(master, "Join")
    told(master, f"{MARKUP} joins")
    player = list(hub.referee.setup.players)[-1]
    for given in ({"do": "start"}, {"do": "unlock", "door": "exit-east"}):
        hub.referee.submit(given)
    hub.referee.submit({"do": "pass", "player": player, "door": "exit-east"})
    hub.referee.submit({"do": "help", "player": player})

    def check(page):
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img:not(.qr)")).to_have_count(0)
        check_access(page)

    for path in ("/setup", "/journal", "/evening", "/players"):
        master.goto(path)
        check(master)
    press(master, f"Sign-in for {MARKUP}")
    expect(master.locator("#sheet h2")).to_contain_text(MARKUP)
    check(master)
    master.goto("/")
    check(master)
    for mark in (f"players/{player}", "doors/exit-east", "props/key-silver"):
        master.locator(f'[data-load="/correct/{mark}"]').first.click()
        expect(master.locator("#sheet")).to_be_visible()
        check(master)
        master.keyboard.press("Escape")
    for page in phones(browser, hub, player, "screen"):
        check(page)


def test_no_timer_asks_for_anything_once_the_game_is_over(hub, browser):
    for given in (
        {"do": "start"},
        {"do": "kill", "player": "ana"},
        {"do": "take", "player": "ana", "prop": "key-bronze"},
        {"do": "hit"},
    ):
        hub.referee.submit(given)
    master = browser.open(hub.link(viewer("gm")))
    pages = [master, *phones(browser, hub, "ana", "sam")]
    for page, timers in zip(pages, (2, 1, 1), strict=True):
        expect(page.locator("[data-ends]")).to_have_count(timers)
    hub.referee.submit({"do": "end"})
    for page in pages:
        expect(page.locator("[data-ends]")).to_have_count(0)
    expect(master.locator("#cast")).not_to_contain_text("retreating")


def test_a_sighting_and_a_countdown_start_at_the_tap(hub, browser):
    stopped = hub.referee.clock.seconds()
    hub.referee.clock.seconds = lambda: stopped
    master = browser.open(hub.link(viewer("gm")))
    (ana,) = phones(browser, hub, "ana")
    for page in (master, ana):
        page.add_init_script("performance.now = () => 0")
        page.reload()
    for given in (
        {"do": "start"},
        {"do": "arrive", "player": "ben", "at": "hall-2"},
        {"do": "kill", "player": "ana"},
        {"do": "take", "player": "ana", "prop": "key-bronze"},
    ):
        hub.referee.submit(given)
    expect(place(master, "hall-2")).to_contain_text("Ben, victim, last seen here just now")
    expect(ana.locator("#carrying time")).to_have_text("2:00")
    hub.referee.learn_time(hub.referee.clock.now() + 5.5)
    hub.referee.submit({"do": "hint", "text": "Hurry"})
    expect(ana.locator("#carrying time")).to_have_text("1:55")
