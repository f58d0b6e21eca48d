"""A page says only what is so, and only what its viewer may know."""

import html
import re

import pytest

from tests.hub.games.psychostalker.web.desk import Club
from tests.hub.web.pages.reading import inputs, post, words
from tests.hubs import EXTENDED, SMALL


@pytest.fixture
def club(tmp_path):
    with Club(SMALL, tmp_path) as club:
        yield club


@pytest.fixture
def long_club(tmp_path):
    with Club(EXTENDED, tmp_path) as club:
        club.play("start")
        yield club


def hiding(club):
    """The stops of the list to hide by, each with its props and whether they are ticked."""
    page = club.client().get("/setup").text
    section = page[page.index('id="hiding"') :].partition("</section>")[0].rpartition("<h3>")[2]
    stops = re.findall(r'<li data-key="([^"]*)">(.*?)</li>', section, re.DOTALL)
    ticks = r'data-key="([^"]*)">\s*<input type="checkbox" (checked)?'
    return {prop: (place, bool(tick)) for place, tasks in stops for prop, tick in re.findall(ticks, tasks)}


def button(response, label):
    """The opening tag of the button with this label."""
    (tag,) = re.findall(rf"<button([^>]*)>\s*{re.escape(label)}\s*<", response.text)
    return html.unescape(tag)


def test_a_new_round_during_set_up_still_lists_every_prop(club):
    listed = hiding(club)
    club.new_round()
    assert hiding(club) == listed
    assert listed["key-gold"] == ("room-201", False)


def test_a_round_that_was_never_played_does_not_hide_what_the_last_one_moved(club):
    club.play("start")
    club.play("place", prop="ball-1", at="room-202")
    club.finish()
    club.new_round()
    assert list(hiding(club)) == ["ball-1"]
    club.new_round()
    assert {"ball-1", "key-gold"} <= hiding(club).keys()
    assert "First collect Room 202 Ball 1" in words(club.client().get("/setup"))


def test_a_prop_that_was_moved_is_ticked_off_under_its_new_room(club):
    club.play("place", prop="ball-1", at="room-202")
    assert hiding(club)["ball-1"] == ("room-202", True)


@pytest.mark.parametrize("leaves", ["time", "elsewhere", "another door"])
def test_a_doors_tab_stops_following_the_lock_once_its_player_has_left(club, leaves):
    club.play("start")
    tab = club.scan("ana", "doors/door-101")
    if leaves == "time":
        club.wait(60)
    elif leaves == "elsewhere":
        club.play("arrive", player="ana", at="hall-2")
    else:
        club.scan("ana", "doors/door-201")
    before = inputs(tab())
    club.play("attach", prop="key-bronze", door="door-101")
    assert "Locked: bronze lock. So it was when you saw it" in words(tab())
    assert inputs(tab()) == before
    assert "data-at-once" not in tab().text
    assert club.send("ana", **next(given for given in before if given["do"] == "scan")).json["ok"]
    assert "Unlocked." in words(tab())


def test_a_doors_tab_from_before_the_start_shows_no_lock(club):
    tab = club.scan("ana", "doors/door-101")
    club.play("start")
    assert "bronze" not in words(tab())
    assert "I am at this door now" in words(tab())


def test_the_doors_on_a_phone_follow_what_its_player_does_to_them(club):
    def found():
        return {
            door["id"]: door["locked"] for door in club.client("ana").get("/api/state").json["me"]["doors"]
        }

    club.play("start")
    club.scan("ana", "doors/door-101")
    assert club.send(
        "ana", do="attach", prop="key-bronze", door="door-101", code=club.code("props/key-bronze")
    ).json["ok"]
    assert found() == {"door-101": False}
    club.play("take", player="ana", prop="key-bronze")
    assert found() == {"door-101": True}
    club.play("tap", node="door-101", tag="key-bronze")
    assert found() == {"door-101": False}
    club.play("take", player="ben", prop="key-bronze")
    assert found() == {"door-101": False}
    assert club.do("tap", node="door-101", tag="ana").code == "locked"
    assert found() == {"door-101": True}


def test_nobody_is_offered_to_lock_a_key_in_behind_its_own_door(club):
    club.play("start")
    club.play("attach", prop="key-bronze", door="door-101", player="ana")
    phone = club.client("ana")
    at_the_key = phone.get(f"/c/{club.code('props/key-bronze')}")
    assert 'value="room-101"' not in at_the_key.text
    assert 'value="room-102"' in at_the_key.text
    assert "Leave the bronze key" not in words(phone.get(f"/c/{club.code('doors/door-101')}"))
    club.play("take", player="ana", prop="key-bronze")
    assert "Leave the bronze key at First floor hall" in words(phone.get(f"/c/{club.code('doors/door-101')}"))


@pytest.mark.parametrize("game", [SMALL, EXTENDED])
def test_the_host_is_told_while_the_game_cannot_be_won_and_not_why(tmp_path, game):
    with Club(game, tmp_path) as club:
        club.play("start")
        club.play("take_and_drop", player="ana", prop="ball-1", at="room-101")
        assert "can no longer be won" not in words(club.client("host").get("/"))
        club.play("take_and_drop", player="ana", prop="key-bronze", at="room-101")
        told = words(club.client("host").get("/"))
        assert "can no longer be won" in told
        assert "bronze" not in told
        assert "can no longer be won" in words(club.client().get("/"))
        assert "can no longer be won" not in words(club.client("ben").get("/"))
        club.play("place", prop="key-bronze", at="hall-1")
        assert "can no longer be won" not in words(club.client("host").get("/"))


def test_a_zombies_phone_cannot_use_the_key_that_she_died_holding(club):
    club.play("start")
    club.scan("ana", "doors/door-101")
    club.play("take", player="ana", prop="key-bronze")
    phone, code = club.client("ana"), club.code("props/key-bronze")
    assert "Unlock Door 101" in words(phone.get(f"/c/{code}"))
    club.play("kill", player="ana")
    assert "Unlock Door 101" not in words(phone.get(f"/c/{code}"))
    assert "Unlock it with the bronze" not in words(phone.get(f"/c/{club.code('doors/door-101')}"))
    unlock = {"do": "attach", "prop": "key-bronze", "door": "door-101", "code": code}
    assert club.send("ana", **unlock).json["code"] == "own_loot"
    assert club.send("ana", **unlock, player="ben").status_code == 403


def test_only_the_wands_bearer_is_offered_its_touch(long_club):
    long_club.play("take", player="ana", prop="artifact")
    assert "with the wand" in words(long_club.client("ana").get("/"))
    assert "I touched" not in words(long_club.client("ben").get("/"))
    assert "I touched" not in words(long_club.client("ben").get(f"/c/{long_club.code('players/sam')}"))


@pytest.mark.parametrize(("who", "label"), [("sam", "That is true"), ("gm", "Confirm")])
def test_a_touch_is_confirmed_only_after_a_question(long_club, who, label):
    assert long_club.send("ben", do="touch").json["code"] == "claimed"
    assert "Did the wand touch" in button(long_club.client(who).get("/"), label)


def test_the_maker_of_a_claim_is_told_when_another_denies_it(long_club):
    def is_told():
        return "Sam claims to have killed Ana. That is denied" in words(long_club.client("sam").get("/"))

    for denier in ("sam", "ana"):
        long_club.send("sam", do="kill", player="ana")
        long_club.send(denier, do="deny", claim="kill-ana")
        assert is_told() == (denier == "ana")
    long_club.send("sam", do="kill", player="ben")
    assert not is_told()


@pytest.mark.parametrize(
    ("who", "label"),
    [
        ("ana", "That is true"),
        ("ana", "That is not so"),
        ("sam", "Take it back"),
        ("gm", "Confirm"),
        ("gm", "Deny"),
    ],
)
def test_an_answer_is_only_for_the_claim_that_it_was_drawn_for(long_club, who, label):
    def press(tag):
        headers = {
            "Pfahler-Drawn-For": re.search('data-for="([^"]*)"', tag)[1],
            "Content-Type": "application/json",
        }
        body = re.search('data-do="({.*?})"', tag)[1]
        return long_club.client(who).post("/api/actions", data=body, headers=headers)

    long_club.send("sam", do="kill", player="ana")
    old = button(long_club.client(who).get("/"), label)
    long_club.play("deny", claim="kill-ana")
    long_club.send("sam", do="kill", player="ana")
    new = button(long_club.client(who).get("/"), label)
    long_club.send("sam", do="kill", player="ana")
    assert press(old).status_code == 409
    assert press(new).json["ok"]


@pytest.mark.parametrize("gap_s", [0, 5])
def test_the_hosts_undo_never_names_one_death_and_undoes_another(club, gap_s):
    club.play("start")
    first = club.referee.submit({"do": "kill", "player": "ben"}).line
    club.wait(gap_s)
    line = club.referee.submit({"do": "tap", "node": "glove", "uid": "a0000003"}).line
    page = club.client("host").get("/")
    assert "Last kill: Cho" in words(page)
    assert {"do": "undo", "line": line} in inputs(page)
    club.play("revive", player="cho")
    page = club.client("host").get("/")
    assert "Last kill: Ben" in words(page)
    assert {"do": "undo", "line": first} in inputs(page)
    assert club.send("host", do="undo", line=first).json["ok"]
    assert "Undo it" not in words(club.client("host").get("/"))


def test_the_roll_call_knows_who_went_home_and_where_each_was_last(club):
    club.play("start")
    club.play("arrive", player="ben", at="hall-2")
    club.play("quit", player="ben")
    game = club.referee.snapshot()
    assert (game.absence("ana"), game.absence("ben")) == (None, "went home")
    assert game.last_seen("ben") == ("Second floor hall", game.people["ben"].seen)


def test_a_player_can_be_removed_with_all_that_names_them(tmp_path):
    with Club(SMALL, tmp_path, {"nodes": {"glove": {"wearer": "ana"}}}) as club:
        line = post(club.client("host"), "/players/ana/remove").json["line"]
        assert not re.search(r"\bana\b", str(club.referee.setup.document()))
        club.play("undo", line=line)
        assert club.referee.setup.props["sign-ana"].owner == "ana"


def test_a_player_sits_out_and_is_brought_in_from_the_players_page(club):
    for action, role in (("edit", "gone"), ("join", "victim")):
        offered = (it for it in inputs(club.client("host").get("/players")) if it.get("do") == action)
        assert club.send("host", **next(offered)).json["ok"]
        assert club.referee.snapshot().people["ana"].role == role


def test_who_does_not_play_is_shown(club):
    club.play("edit", patch={"players": {"ana": {"role": "out"}}})
    club.play("start")
    club.play("quit", player="ben")
    assert "Not playing: Ana (sits out), Ben (went home)." in words(club.client().get("/"))


def test_a_latecomers_cards_are_offered_with_her_sign_and_weapon(club):
    assert (
        "weapon 1 is added. Print its card"
        in post(club.client(), "/players/join", name="Dee").json["message"]
    )
    (link,) = re.findall(r'href="/props.pdf\?only=([^"]*)"', club.client().get("/players").text)
    assert set(link.split(",")) - {""} == {"dee", "weapon-1"}
    assert club.client().get(f"/props.pdf?only={link}").data.startswith(b"%PDF")
