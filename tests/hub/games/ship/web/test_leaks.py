"""Every route is asked for by every role, and each marked text must reach its own readers and no others."""

import re
from inspect import signature
from itertools import product

import pytest

from hub.games.ship.rules import views
from tests.hub.games.ship.web.conftest import code
from tests.hub.printing.paper import texts
from tests.hubs import viewer

PUBLIC = {"zqplayer", "zqfaction", "zqcostume"}
OWN = {"zqbackstory", "zqgoals", "zqsecrets", "zqdiet", "zqconfided", "4321.09", "zqdiary", "zqcircular"}
STAFF = {"zqemail", "zqnotes", "zqlocket", "zqplace", "zqwaiting"}


@pytest.fixture
def marked(cast):
    ada = {key: f"zq{key}" for key in ("faction", "backstory", "goals", "secrets", "email")}
    ada |= {"played_by": "zqplayer", "money": 4321.09}
    ada["fields"] = {"Costume": "zqcostume", "Diet": "zqdiet", "Notes": "zqnotes"}
    patch = {
        "players": {"ada": ada},
        "visibility": {"fields": {"Costume": "public", "Diet": "own"}},
        "items": {"locket": {"name": "zqlocket", "at": "zqplace"}, "diary": {"attributes": "zqdiary"}},
    }
    for verdict in (
        cast.do("edit", patch=patch),
        cast.do("confide", player="ada", text="zqconfided"),
        cast.do("write", text="zqcircular", faction="zqfaction", **{"as": "The Captain"}),
        cast.do("write", text="zqwaiting", everybody=True, at="2099-06-07T10:00", **{"as": "The Captain"}),
        cast.do("read", player="ada", letter="letter-1-ada"),
    ):
        assert verdict.ok
    return cast


def every_path(desk):
    """Each GET route, with each thing that could be put in its blanks."""
    things = ["ada", "bo", "player:ada", "locket", "diary", "1", "4", "5"]
    things += [code(desk, thing) for thing in ("players/ada", "items/diary")]
    for rule in desk.app.url_map.iter_rules():
        if (
            "GET" in rule.methods
            and not rule.endpoint.endswith("static")
            and not rule.rule.startswith("/in/")
        ):
            pieces = re.split(r"<[^>]*>", rule.rule)
            for filling in product(things if len(pieces) < 3 else things[:2], repeat=len(pieces) - 1):
                yield "".join(piece + blank for piece, blank in zip(pieces, (*filling, ""), strict=True))


def marks_in(client, path):
    with client.get(path) as response:
        assert response.status_code != 500, path
        if response.mimetype == "text/event-stream":
            text = next(response.iter_encoded()).decode()
        elif response.mimetype == "application/pdf":
            text = " ".join(texts(response.data))
        else:
            text = response.get_data().decode(errors="replace")
    return marks_of(text)


def marks_of(text):
    text = text.lower().replace("4,321.09", "4321.09")
    return {mark for mark in PUBLIC | OWN | STAFF if mark in text}


def all_marks(desk, who):
    client = desk.client(who) if who else desk.app.test_client()
    # Wrong codes are limited, so they come last.
    paths = sorted(every_path(desk), key=lambda path: bool(re.fullmatch("/c/(?![A-Z0-9]{5}$).*", path)))
    return {mark for path in paths for mark in marks_in(client, path)}


@pytest.mark.slow
@pytest.mark.parametrize("is_over", [False, True])
def test_each_field_reaches_its_readers_and_nobody_else(marked, is_over):
    if is_over:
        marked.do("end")
        marked.do("confirm_result")
    assert all_marks(marked, "ada") == PUBLIC | OWN
    assert all_marks(marked, "bo") == PUBLIC
    for who in ("screen", "host"):
        assert all_marks(marked, who) <= (PUBLIC if is_over else set())
    assert all_marks(marked, None) == set()


def test_no_answer_to_what_a_player_sends_holds_what_is_anothers(marked):
    bo, answers = marked.client("bo"), []
    for item, letter in (("diary", "letter-1-ada"), ("locket", "letter-2"), ("diar", "letter-1-ad")):
        named = {"player": "bo", "to": "ada", "by": "ada", "text": "Hello", "amount": 1, "in": "room"}
        named |= {"item": item, "items": [item], "weapon": item, "letter": letter, "what": item, "on": True}
        for action, takes in marked.referee.game.actions.items():
            fields = {name.rstrip("_") for name in signature(takes.rule).parameters}
            given = {"do": action} | {key: value for key, value in named.items() if key in fields}
            answers.append(bo.post("/api/actions", json=given))
    assert {"not_yours", "no_money", "sent"} <= {answer.json.get("code") for answer in answers}
    for rule in marked.app.url_map.iter_rules():
        if "POST" in rule.methods:
            answers.append(bo.post(re.sub("<[^>]*>", "ada", rule.rule), json={}))
    assert marks_of(" ".join(answer.text for answer in answers)) <= PUBLIC


@pytest.mark.parametrize(("large_cast", "of_others"), [(100, PUBLIC), (1, set())])
def test_a_streams_later_events_hold_no_more_than_its_first(marked, monkeypatch, large_cast, of_others):
    monkeypatch.setattr(views, "LARGE_CAST", large_cast)
    streams = {
        who: marked.streams.open(viewer(who), lambda: True, is_brief=True) for who in ("ada", "bo", "screen")
    }
    heard = dict.fromkeys(streams, "")
    for given in (
        {"do": "challenge", "player": "ada", "to": "bo"},
        {"do": "confirm", "player": "bo", "by": "ada"},
        {"do": "call", "fight": "fight-1"},
        {"do": "find", "player": "cy", "item": "locket"},
        {"do": "help", "player": "ada"},
    ):
        assert marked.referee.submit(given).verdict.ok
        marked.streams.refresh()
        heard = {who: heard[who] + stream.event.decode() for who, stream in streams.items()}
    assert [marks_of(text) for text in heard.values()] == [PUBLIC | OWN, of_others, set()]


def test_a_past_rounds_story_and_journal_are_for_staff_only(marked):
    marked.do("end")
    marked.do("confirm_result")
    assert marked.client().post("/evening/round", json={}).status_code == 200
    paths = ["/rounds/1", "/rounds/1/story.html", "/rounds/1/journal.csv"]
    assert marks_in(marked.client(), paths[-1]) >= STAFF
    for who in ("bo", "screen", "host"):
        assert {marked.client(who).get(path).status_code for path in paths} <= {401, 403}


def test_staff_can_read_it_all_but_what_they_make_for_a_player_holds_only_the_players_own(marked):
    staff = marked.client()
    assert marks_in(staff, "/api/state") == PUBLIC | OWN | STAFF
    assert marks_in(staff, "/packets/ada.pdf") == (PUBLIC | OWN) - {"zqcircular"}
    assert marks_in(staff, "/for/ada/keepsake.html") == PUBLIC | OWN
    for path in ("/packets/bo.pdf", "/for/bo/keepsake.html", "/cards/sabre.pdf"):
        assert marks_in(staff, path) == set()
    assert marks_in(staff, "/props.pdf") & STAFF == {"zqlocket"}


def test_the_dashboard_at_which_passengers_stand_shows_only_what_is_public(marked):
    marked.do("tap", node="central", tag="ada")
    # The feed names what an edit changed.
    assert marks_in(marked.client(), "/") - {"zqlocket"} == {"zqplayer", "zqfaction"}


def test_a_field_follows_its_setting_at_once(marked):
    form = {"faction": "staff", "goals": "public", "headings": ["Notes"], "field-0": "own"}
    assert marked.client().post("/visibility", json=form).json["ok"]
    assert marks_in(marked.client("bo"), "/deck/ada") == {"zqplayer", "zqcostume", "zqgoals"}
    own = marks_in(marked.client("ada"), "/sheet")
    assert ("zqnotes" in own, "zqfaction" in own) == (True, False)
    assert "Ada" not in marked.client("bo").get("/deck?find=zqfaction").text
