import pytest

from hub.rules.lights import light
from props.errors import InvalidInputError
from props.signals import FLASHES
from tests.hub.games.ship.rules.crossing import Crossing

CHECKED = {
    "stow": {"item": "diary", "in_": "room"},
    "give": {"item": "diary", "to": "cy"},
    "deposit": {"items": ["diary"]},
    "withdraw": {"receipt": "receipt-1"},
    "send": {"to": "cy", "text": "Tea?"},
    "reply": {"letter": "letter-1", "text": "No."},
    "obtain": {"what": "food"},
}
UNCHECKED = {
    "badge": ({"player": "bo", "on": False}, "offline"),
    "heal": ({"player": "bo", "hp": 1}, "healed"),
    "grant": ({"player": "bo", "what": "A parrot"}, "obtained"),
    "tap": ({"node": "central", "tag": "bo"}, "online"),
}


def test_play_is_on_from_the_first_moment(docked):
    assert docked.state["phase"] == "running"
    assert light(docked.game, "central") == "ready"
    with pytest.raises(InvalidInputError, match="no action"):
        docked.start()


def test_everybody_starts_off_line_and_unhurt(docked):
    players = docked.state["players"]
    assert {name: (p["online"], p["hp"], p["green"], p["orange"]) for name, p in players.items()} == {
        "ada": (False, 10, True, True),
        "bo": (False, 8, True, True),
        "cy": (False, 12, True, True),
    }


@pytest.mark.parametrize(("on", "code"), [(True, "online"), (False, "offline")])
def test_a_badge_goes_on_and_off_and_twice_is_no_fault(docked, on, code):
    for _ in range(2):
        assert docked.badge("ada", on=on)[:2] == (True, code)
    assert docked.state["players"]["ada"]["online"] is on


@pytest.mark.parametrize("action", CHECKED)
def test_three_checks_come_first_and_in_order(ship, action):
    ship.deposit("ada", items=["sabre"])
    ship.send("cy", to="ada", text="Hello")
    ship.knock_out("bo")
    ship.badge("bo", on=False)
    ship.at(30_000).pause()

    def attempt():
        return getattr(ship, action)("bo", **CHECKED[action])[:2]

    assert attempt() == (False, "not_running")
    ship.resume()
    assert attempt() == (False, "offline")
    ship.badge("bo", on=True)
    assert attempt() == (False, "unconscious")


@pytest.mark.parametrize("action", UNCHECKED)
def test_some_actions_skip_the_checks_until_the_game_is_over(ship, action):
    fields, code = UNCHECKED[action]
    ship.knock_out("bo")
    ship.badge("bo", on=False)
    ship.pause()
    assert getattr(ship, action)(**fields)[:2] == (True, code)
    ship.end()
    before = ship.state
    assert getattr(ship, action)(**fields)[:2] == (False, "not_running")
    assert ship.state == before


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("edit", {"patch": {"items": {"diary": None}}}),
        ("enrol", {"thing": "bo", "uid": "01020304"}),
        ("hint", {"text": "Look below."}),
        ("button", {"node": "central"}),
        ("leave", {"player": "bo"}),
    ],
)
def test_the_end_stops_the_staff_and_the_stations_too(ship, action, fields):
    ship.end()
    before = ship.state
    assert getattr(ship, action)(**fields)[:2] == (False, "not_running")
    assert ship.state == before


def test_a_call_for_help_can_be_seen_through_after_the_end(ship):
    ship.end()
    ship.help("ada")
    assert ship.safe("bo").ok
    assert ship.dismiss(alert=ship.state["alerts"][0]["id"]).ok
    assert ship.all_clear().ok


def test_help_and_undo_work_once_the_game_is_over(docked):
    docked.end()
    assert docked.help("ada")[:2] == (True, "help")
    assert docked.undo(line=1).code == "undone"
    assert docked.state["phase"] == "running"


def test_help_raises_its_alert_and_pauses_nothing(docked):
    docked.help("ada")
    assert (docked.state["phase"], docked.alerts) == ("running", ["help"])


def test_a_roll_call_asks_for_those_who_are_on_line(docked):
    docked.badge("bo", on=True)
    docked.help("ada")
    assert docked.state["roll_call"] == {"ada": False, "bo": False}
    docked.safe("cy")
    assert docked.view("cy")["safe"]
    docked.all_clear()
    docked.at(60).help("bo")
    assert docked.state["roll_call"] == {"bo": False}


def test_pause_resume_and_end_know_their_phase(docked):
    steps = ["resume", "pause", "pause", "tick", "resume", "end", "end", "pause"]
    codes = "wrong_phase paused wrong_phase noted resumed ended wrong_phase wrong_phase"
    assert [getattr(docked, step)().code for step in steps] == codes.split()


def test_a_tap_puts_a_player_on_line_and_brings_them_up_at_the_desk(docked):
    assert docked.at(7).tap(node="Central", uid="b0 00 00 02")[:2] == (True, "online")
    assert docked.tap(node="central", tag="bo").code == "online"
    assert docked.state["players"]["bo"]["online"]
    assert docked.state["visits"] == {"central": {"player": "bo", "t": 7}}


def test_a_taps_refusals_come_in_order(docked):
    assert docked.tap(node="central", tag="sabre")[:2] == (False, "ignored")
    docked.end()
    assert docked.tap(node="bridge", uid="01020304").code == "unknown_node"
    assert docked.tap(node="central", uid="01020304").code == "unknown_tag"
    with pytest.raises(InvalidInputError, match="nemo"):
        docked.tap(node="central", tag="nemo")


def test_a_stations_button_is_only_noted(docked):
    assert [docked.button(node=node).code for node in ("central", "bridge")] == ["noted", "unknown_node"]


def test_the_light_shows_health_and_waiting_mail(ship):
    def flash():
        signal = ship.tap(node="central", tag="bo").signal
        assert signal in FLASHES
        return signal

    assert flash() == "unhurt"
    ship.send("ada", to="bo", text="Tea?")
    assert flash() == "unhurt-mail"
    ship.fight(cy={"attack": "bo", "attack_dice": [2]}, bo={"evade_dice": [1]})
    assert flash() == "hurt-mail"
    ship.read("bo", letter="letter-1")
    assert flash() == "hurt"
    ship.knock_out("bo")
    assert flash() == "unconscious"


def test_healing_adds_and_never_passes_the_full_hp(ship):
    ship.knock_out("bo")
    stickers = []
    for hp in (0, 3, 4, 99):
        ship.heal("bo", hp=hp)
        bo = ship.state["players"]["bo"]
        stickers.append((bo["hp"], bo["green"], bo["orange"]))
    assert stickers == [(0, False, False), (3, False, True), (7, False, True), (8, True, True)]
    assert ship.alerts == []
    with pytest.raises(InvalidInputError):
        ship.heal("bo", hp=-1)


def test_a_player_joins_in_mid_game(ship):
    assert ship.join("di", name="Di", hp=6, resources=1).code == "joined"
    assert ship.obtain("di", what="lantern").code == "offline"
    ship.badge("di", on=True)
    assert ship.obtain("di", what="lantern").code == "obtained"
    assert ship.hp("di") == 6
    assert ship.join("di", name="Another Di").code == "id_in_use"
    assert ship.replayed() == ship.replay.result()
    with pytest.raises(InvalidInputError, match="hp"):
        ship.join("ed", hp=0)


def test_someone_who_left_keeps_their_id_and_their_letters_can_be_answered(ship):
    ship.join("di")
    ship.badge("di", on=True)
    ship.send("di", to="bo", text="Farewell", anonymous=True)
    ship.edit(patch={"players": {"di": None}})
    assert "di" not in ship.state["players"]
    assert "letters" not in ship.view("di")
    assert ship.reply("bo", letter="letter-1", text="Wait!").code == "sent"
    assert ship.join("di").code == "id_in_use"


@pytest.mark.parametrize(("lost", "full", "hp"), [(0, 12, 12), (3, 12, 9), (6, 4, 1), (8, 20, 0)])
def test_a_new_full_hp_keeps_wounds_and_neither_fells_nor_wakes(ship, lost, full, hp):
    ship.fight(cy={"attack": "bo", "attack_dice": [1], "attack_mod": lost}, bo={"evade_dice": [1]})
    ship.edit(patch={"players": {"bo": {"hp": full}}})
    assert ship.hp("bo") == hp


def test_the_check_warns_of_what_would_surprise():
    assert Crossing().game.check() == ((), [])
    odd = Crossing(central_hours=[], items={"pistol": {"in": "safe"}})
    assert [problem.code for problem in odd.game.check().warnings] == ["central_never_open", "no_receipt"]
    assert [p.code for p in Crossing(players=None, items=None).game.check().warnings] == ["no_players"]
