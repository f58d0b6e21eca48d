"""A press counts once, and only for what it showed."""

import re

import pytest
from flask import render_template_string
from playwright.sync_api import expect

from hub.rounds import begin_round
from props.gamefile import read_game
from tests.double_taps import check_double_taps
from tests.hub.games.psychostalker.web.phones import press, told
from tests.hub.web.pages.test_live import sent
from tests.hubs import viewer

pytestmark = pytest.mark.slow

# Presses at the middle of a control, in the very task that a change to the page has ended, and again
# as if half a second later. It returns whether each press got through.
PRESS_AFTER = """async ([change, selector]) => {
  const press = (laterMs) => {
    const control = document.querySelector(selector);
    const { x, y, width, height } = control.getBoundingClientRect();
    const at = { clientX: x + width / 2, clientY: y + height / 2 };
    const click = new MouseEvent("click", { ...at, detail: 1, bubbles: true, cancelable: true });
    Object.defineProperty(click, "timeStamp", { value: performance.now() + laterMs });
    let isThrough = false;
    const note = () => { isThrough = true; click.preventDefault(); click.stopPropagation(); };
    control.addEventListener("click", note);
    control.dispatchEvent(click);
    control.removeEventListener("click", note);
    return isThrough;
  };

  const stopped = performance.now() + 10_000;
  performance.now = () => stopped;
  await changes[change]();
  return [press(300), press(501)];
}"""
CHANGES = """() => {
  const hit = () => document.querySelector("#offers button");
  const dialog = document.getElementById("asking");
  window.changes = {
    nothing: () => {},
    nudged: () => { hit().style.marginTop = "8px"; },
    moved: () => { hit().style.marginTop = "90px"; },
    redrawn: () => hit().replaceWith(hit().cloneNode(true)),
    reused: () => { hit().dataset.do = '{"do": "quit"}'; },
    opened: () => dialog.showModal(),
    closed: async () => { await dialog.showModal(); dialog.close(); },
    shown: () => document.dispatchEvent(new Event("visibilitychange")),
  };
}"""


def test_a_control_waits_only_if_it_has_just_come_under_the_finger(hub, browser):
    hub.referee.submit({"do": "start"})
    ana = browser.open(hub.link(viewer("ana")), phone=True)
    for change, selector, is_taken in [
        ("nothing", "#offers button", True),
        ("nudged", "#offers button", True),
        ("redrawn", "#offers button", True),
        ("moved", "#offers button", False),
        ("reused", "#offers button", False),
        ("opened", "#asking [value=yes]", False),
        ("closed", "#offers button", False),
        ("shown", "#offers button", False),
        ("closed", "#help", True),
    ]:
        ana.reload()
        ana.evaluate(CHANGES)
        assert ana.evaluate(PRESS_AFTER, [change, selector]) == [is_taken, True], change


def test_a_dialog_from_the_last_round_undoes_nothing_in_this_one(hub, browser):
    browser.expect_error("409")
    hub.referee.submit({"do": "hint", "text": "Then"})
    master = browser.open(hub.link(viewer("gm")))
    master.goto("/journal")
    press(master, "Undo line 1")
    expect(master.locator("#sheet")).to_contain_text("Then")
    begin_round(hub.referee, hub.rounds, read_game(hub.settings.game))
    hub.referee.submit({"do": "hint", "text": "Now"})
    expect(master.locator("main")).to_contain_text("Now")
    press(master, "Undo it")
    told(master, "meant for an earlier round")
    assert not sent(hub, "undo")


@pytest.mark.parametrize(
    ("path", "given", "status"),
    [
        ("/api/actions", {"do": "start"}, 409),
        ("/api/cues/stop", {}, 409),
        ("/api/actions", {"do": "help", "player": "ana"}, 200),
    ],
)
def test_only_help_counts_in_a_round_that_it_was_not_meant_for(desk, path, given, status):
    def send(**headers):
        return desk.client().post(path, json=given, headers=headers).status_code

    assert send(**{"Pfahler-Round": "an-earlier-one"}) == status
    assert desk.referee.last_line == (status == 200)
    assert send(**{"Pfahler-Round": desk.referee.round}) == send() == 200


def drawn_for(desk, table, key):
    with desk.app.test_request_context(headers={"Authorization": f"Bearer {desk.hub.token(viewer('ana'))}"}):
        attribute = render_template_string("{{ drawn_for(table, key) }}", table=table, key=key)
    return {"Pfahler-Drawn-For": re.fullmatch('data-for="(.*)"', attribute)[1]}


@pytest.mark.parametrize("who", ["ana", "gm"])
def test_a_press_for_one_claim_does_not_answer_the_next_with_the_same_id(desk, who):
    def confirm(headers):
        given = {"do": "confirm", "claim": claim}
        return desk.client(who).post("/api/actions", json=given, headers={"Idempotency-Key": "1", **headers})

    desk.do("start")
    desk.do("claim", blow="kill", player="ana")
    (claim,) = desk.referee.snapshot().tables["claims"]
    first = drawn_for(desk, "claims", claim)
    desk.do("deny", claim=claim)
    assert confirm(first).json["error"] == "stale"
    desk.wait(30)
    desk.do("claim", blow="kill", player="ana")
    assert confirm(first).status_code == 409
    assert confirm({"Pfahler-Drawn-For": "no such/thing"}).status_code == 409
    assert desk.referee.last_line == 4

    second = drawn_for(desk, "claims", claim)
    # A retry gets its answer, though the first try has taken the claim away.
    assert [confirm(second).json["code"] for _ in range(2)] == ["killed", "killed"]


def test_a_double_tap_on_any_button_of_the_shared_pages_counts_once(hub, browser):
    browser.expect_error("40[09]")
    hub.referee.submit({"do": "start"})
    hub.referee.submit({"do": "help", "player": "ana"})
    paths = ["/journal", "/nodes", "/players", "/setup", "/staff", "/cues", "/evening"]
    tried = check_double_taps(browser, hub, "gm", paths, leave=["/evening/…: Yes", "/setup/…"])
    assert tried >= {"resume", "all_clear: Yes", "safe", "undo", "/nodes/…", "enrolling"}


def test_the_double_tap_check_fails_when_presses_are_not_held_back(hub, browser, monkeypatch):
    def open_without_settling(*arguments, **options):
        page = real_open(*arguments, **options)
        stub = "export function rest() {} export function unsettleAll() {}"
        page.route("**/settling.js", lambda route: route.fulfill(body=stub, content_type="text/javascript"))
        return page

    real_open = browser.open
    monkeypatch.setattr(browser, "open", open_without_settling)
    hub.referee.submit({"do": "start"})
    with pytest.raises(AssertionError, match="The second tap counted, for /"):
        check_double_taps(browser, hub, "ana", ["/"])
