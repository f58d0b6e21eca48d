import json

import pytest

from hub.cues.shows import MOST_A_TURN
from hub.cues.stage import BURST, BURST_S
from props.signals import cue_show
from tests.hubs import SHIP

SAYS = 'mqtt = { topic = "lamp", payload = "go" }'
DEATH = f'death = {{ verdict = "killed", {SAYS} }}'
FIRST_DEATH = f'death = {{ verdict = "killed", first_only = true, {SAYS} }}'
BELL = f"bell = {{ clock_s = 10, {SAYS} }}"
PROPPED = f'nag = {{ alert = "propped", {SAYS} }}'
SWEEP = """sweep = { verdict = "killed", sound = "scream", light = { colour = "red", pattern = "strobe", \
seconds = 7, nodes = ["door-201", "landing", "door-101"], step_s = 1 }, \
mqtt = { topic = "wled/api", payload = { ps = 3 }, on_help = { ps = 1 } } }"""


def test_a_verdict_fires_sound_light_and_message(theatre):
    night = theatre(SWEEP)
    night.tap("ana", at="glove")
    assert [cue.sound for cue in night.news().cues] == ["scream"]
    assert night.sent[0] == ("wled/api", '{"ps": 3}', False)
    topic, payload, retained = night.sent[1]
    assert (topic, retained) == ("pfahler/nodes/door-201/show", False)
    assert json.loads(payload)["show"] == cue_show("red", "strobe", 7)


def test_a_light_travels_in_the_order_given(theatre):
    night = theatre(SWEEP)
    night.tap("ana", at="glove")
    for lit in (["door-201"], ["door-201", "landing"], ["door-201", "landing", "door-101"]):
        assert [node for node, _ in night.shows] == lit
        night.wait(1)
    assert len(night.shows) == 3


def test_a_light_with_no_nodes_reaches_all_a_few_at_a_time(theatre):
    night = theatre('all = { verdict = "killed", light = { colour = "red" } }')
    night.do("edit", patch={"nodes": {f"s-{n}": {"role": "station", "at": "stairs"} for n in range(60)}})
    night.do("kill", player="ana")
    assert len(night.shows) == MOST_A_TURN
    night.wait(1)
    assert sorted(node for node, _ in night.shows) == sorted(night.referee.game.setup.nodes)


def test_nothing_is_fired_while_the_tap_waits(theatre):
    night = theatre(SWEEP)
    night.referee.submit({"do": "kill", "player": "ana"})
    assert (night.sent, night.news().cues) == ([], [])
    night.stage.work()
    assert night.sent


def test_each_death_fires_and_a_refused_one_does_not(theatre):
    night = theatre(DEATH)
    for player in ("ana", "ben", "ana"):
        night.tap(player, at="glove")
    assert night.payloads == ["go", "go"]


def test_a_repeated_report_fires_nothing(theatre):
    night = theatre(DEATH)
    assert [night.tap("ana", at="glove", key="glove/b/1").code for _ in range(3)] == ["killed"] * 3
    assert night.payloads == ["go"]


def test_an_undo_fires_nothing_though_it_makes_a_death_of_a_refusal(theatre):
    night = theatre(DEATH)
    night.do("kill", player="ben")
    night.do("hit")
    assert night.do("kill", player="ana").code == "retreating"
    night.do("undo", line=3)
    assert night.referee.journal.entry(4).verdict.code == "killed"
    assert night.payloads == ["go"]


def test_a_death_after_an_undone_one_is_a_new_event(theatre):
    night = theatre(DEATH)
    night.do("kill", player="ana")
    night.undo_last()
    night.do("kill", player="ana")
    assert night.payloads == ["go", "go"]


@pytest.mark.parametrize(("ago", "fired"), [(2.5, ["go"]), (3.5, []), (50, [])])
def test_a_report_fires_only_soon_after_its_time(theatre, ago, fired):
    night = theatre(DEATH)
    night.wait(60)
    assert night.tap("ana", at="glove", ago=ago).code == "killed"
    assert night.payloads == fired


def test_a_late_report_does_not_fire_what_follows_it_again(theatre):
    night = theatre(DEATH)
    night.wait(5)
    night.do("kill", player="ana")
    night.tap("ana", at="landing", ago=1)
    assert night.referee.game.people["ana"].at == "stairs"
    assert night.payloads == ["go"]


def test_one_death_that_is_told_twice_fires_once(theatre):
    night = theatre(DEATH)
    night.wait(5)
    night.do("kill", player="ana")
    assert night.tap("ana", at="glove", ago=1).code == "killed"
    assert night.payloads == ["go"]


def test_a_restart_fires_nothing(theatre):
    night = theatre(f"{DEATH}\n{BELL}")
    night.wait(10)
    night.do("kill", player="ana")
    assert night.payloads == ["go", "go"]
    with night.restarted() as again:
        again.wait(5)
        assert again.payloads == []


def test_first_only_holds_over_an_undo_and_a_restart_until_the_next_round(theatre):
    night = theatre(FIRST_DEATH)
    night.do("kill", player="ana")
    night.undo_last()
    night.do("kill", player="ana")
    assert night.payloads == ["go"]
    with night.restarted() as again:
        again.do("kill", player="ben")
        assert again.payloads == []
        again.new_round()
        again.do("start")
        again.do("kill", player="ben")
        assert again.payloads == ["go"]


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"round": 1', b"\xff"])
def test_a_damaged_record_stops_no_hub(theatre, tmp_path, caplog, damage):
    night = theatre(FIRST_DEATH)
    (tmp_path / "data" / "cues.json").write_bytes(damage)
    with night.restarted() as again:
        again.do("kill", player="ana")
        assert again.payloads == ["go"]
    assert "cues.json cannot be read" in caplog.text


@pytest.mark.parametrize(
    ("narrowing", "fired"),
    [
        ('verdict = "passed", door = "Door-102"', [1, 1, 1, 0, 0, 0]),
        ('verdict = "passed", node = "door-102"', [1, 1, 0, 0, 0, 0]),
        ('verdict = "passed", player = "ana"', [1, 0, 1, 1, 0, 0]),
        ('verdict = "passed", player = "ana", door = ["door-202"]', [0, 0, 0, 1, 0, 0]),
        ('verdict = ["Killed", "hit"], player = "cho"', [0, 0, 0, 0, 1, 0]),
    ],
)
def test_a_verdict_can_be_narrowed(theatre, narrowing, fired):
    night = theatre(f"cue = {{ {narrowing}, {SAYS} }}")

    def confirmed_kill(player):
        night.do("claim", blow="kill", player=player)
        night.do("confirm", claim=f"kill-{player}")

    counts = []
    for move in (
        lambda: night.tap("ana", at="door-102"),
        lambda: night.tap("ben", at="door-102"),
        lambda: night.do("pass", player="ANA", door="door-102"),
        lambda: night.tap("ana", at="door-202"),
        lambda: confirmed_kill("cho"),
        lambda: confirmed_kill("ben"),
    ):
        night.sent.clear()
        move()
        counts.append(len(night.payloads))
    assert counts == fired


def test_the_clock_is_that_of_play(theatre):
    night = theatre(BELL)
    night.wait(9)
    night.do("pause")
    night.wait(30)
    night.do("resume")
    night.wait(0.75)
    assert night.payloads == []
    night.wait(0.25)
    assert night.payloads == ["go"]
    night.wait(10)
    assert night.payloads == ["go"]


def test_a_time_that_is_passed_twice_fires_once(theatre):
    night = theatre(BELL)
    night.wait(11)
    night.undo_last()
    night.do("start")
    night.wait(11)
    assert night.payloads == ["go"]


def test_a_time_that_passed_while_the_hub_was_down_is_left_out(theatre):
    with theatre(BELL).restarted(down_s=60) as again:
        again.wait(1)
        assert again.payloads == []


def test_an_alert_fires_once_though_a_late_report_moves_it(theatre):
    night = theatre(PROPPED)
    night.wait(5)
    night.do("contact", door="door-101", open=True)
    night.wait(20.25)
    assert night.payloads == ["go"]
    night.report("door-101", {"do": "contact", "door": "door-101", "open": True}, ago=21)
    assert [alert.t for alert in night.referee.game.alerts.values()] == [24.25]
    assert night.payloads == ["go"]
    night.do("contact", door="door-101", open=False)
    night.do("contact", door="door-101", open=True)
    night.wait(21)
    assert night.payloads == ["go", "go"]


def test_an_alert_that_an_undo_brings_fires_nothing(theatre):
    night = theatre(PROPPED)
    night.do("contact", door="door-101", open=True)
    night.wait(19)
    night.do("contact", door="door-101", open=False)
    night.wait(2)
    night.undo_last()
    assert night.referee.game.alerts
    assert night.payloads == []


def test_an_alert_of_the_hubs_own_fires_once_a_round_for_each_node(theatre):
    night = theatre(f'broken = {{ alert = "reader_fault", {SAYS} }}')
    for node in ("wand", "wand", "glove"):
        night.hub.gateway.roster.note_health(node, {"reader": "fault"})
        night.wait(1)
        night.hub.notices.withdraw("reader_fault", node)
    assert night.payloads == ["go", "go"]
    with night.restarted() as again:
        again.hub.gateway.roster.note_health("wand", {"reader": "fault"})
        again.wait(1)
        assert again.payloads == []


def test_an_alert_of_the_last_round_does_not_fire_in_the_next(theatre):
    night = theatre(f'broken = {{ alert = "reader_fault", {SAYS} }}')
    night.wait(5)
    night.hub.notices.post("reader_fault", "The wand's reader is dead.", "wand")
    night.wait(1)
    night.new_round()
    for second in range(8):
        night.hub.notices.post("no_backup", "Something else.", str(second))
        night.wait(1)
    assert night.payloads == ["go"]


def test_help_stops_what_plays_and_tells_the_lamps(theatre):
    night = theatre(SWEEP)
    night.do("kill", player="ana")
    night.do("help", player="ben")
    night.wait(5)
    news = night.news()
    assert (news.stop, news.cues) == (True, [])
    assert night.shows == [("door-201", "show"), ("door-201", "show-stop")]
    assert night.payloads == ['{"ps": 3}', '{"ps": 1}']


def test_help_silences_until_the_all_clear_and_nothing_is_caught_up(theatre):
    night = theatre(f"{DEATH}\n{BELL}")
    night.wait(9)
    night.do("help", player="ben")
    night.do("resume")
    night.wait(1)
    assert night.do("kill", player="ana").ok
    assert night.stage.fire_by_hand("death").code == "silenced"
    night.do("all_clear")
    night.wait(1)
    assert night.payloads == []
    night.do("kill", player="cho")
    assert night.payloads == ["go"]


def test_help_overtakes_a_cue_that_is_still_to_fire(theatre):
    night = theatre(SWEEP)
    for given in ({"do": "kill", "player": "ana"}, {"do": "help", "player": "ben"}, {"do": "all_clear"}):
        night.referee.submit(given)
    night.wait(1)
    assert (night.payloads, night.shows, night.news().cues) == (['{"ps": 1}'], [], [])


def test_the_message_for_help_waits_for_the_broker_only_while_the_call_stands(theatre):
    night = theatre(SWEEP)
    link = night.hub.gateway.link
    link.subscribed = False
    night.do("help", player="ben")
    night.wait(10)
    link.subscribed = True
    night.wait(1)
    assert night.payloads == ['{"ps": 1}']
    link.subscribed = False
    night.do("help", player="ana")
    night.do("all_clear")
    link.subscribed = True
    night.wait(1)
    assert night.payloads == ['{"ps": 1}']


def test_firing_by_hand_does_not_use_a_cue_up(theatre):
    night = theatre(f"{FIRST_DEATH}\n{BELL}")
    assert night.stage.fire_by_hand("death").ok
    assert night.stage.fire_by_hand("bell").ok
    night.do("kill", player="ana")
    night.wait(10)
    assert len(night.payloads) == 4


def test_a_rattled_door_floods_nothing(theatre):
    night = theatre(f'rattle = {{ verdict = "locked", {SAYS} }}')
    for _ in range(50):
        night.tap("ana", at="door-101")
    assert len(night.payloads) == BURST
    night.wait(BURST_S)
    night.tap("ana", at="door-101")
    assert len(night.payloads) == BURST + 1


def test_a_cue_that_an_edit_adds_or_removes_counts_at_once(theatre):
    night = theatre(DEATH)
    night.do(
        "edit", patch={"cues": {"death": None, "new": {"verdict": "killed", "mqtt": {"topic": "other"}}}}
    )
    night.do("kill", player="ana")
    assert night.sent == [("other", "", False)]


def test_ship_has_cues_too(theatre):
    night = theatre(f'hello = {{ verdict = "online", player = "{_passenger()}", {SAYS} }}', SHIP)
    for player in night.referee.game.setup.players:
        night.do("badge", player=player, on=True)
    assert night.payloads == ["go"]


def _passenger():
    return SHIP.read_text().partition("[players]\n")[2].split()[0]


def test_a_missing_sound_file_raises_an_alert(theatre):
    night = theatre('howl = { sound = "howl.mp3" }')
    assert [notice["message"] for notice in night.hub.notices.standing()] == [
        'cues.howl.sound: "howl.mp3" is not beside the game file. Put it there.'
    ]
