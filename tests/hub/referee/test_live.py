import json

import pytest

from hub.referee import timeline
from hub.referee.replay import Replay
from hub.referee.transaction import Arrival
from hub.storage import history, keys
from hub.storage.store import StorageError
from props.errors import InvalidInputError
from props.gamefile import read_game
from tests.hubs import EXTENDED, SHIP, DeskHub


@pytest.fixture
def night(tmp_path):
    with DeskHub(EXTENDED, tmp_path / "data") as night:
        night.do("start")
        yield night


def tap(t, node, tag, key=None):
    return Arrival(t, {"do": "tap", "node": node, "tag": tag}, f"node:{node}", key)


def codes(hub):
    return [entry.verdict.code for entry in hub.referee.journal.entries()]


def replayed(hub, game):
    replay = Replay(read_game(game).game)
    replay.play("\n".join(json.dumps(entry.as_line()) for entry in hub.referee.journal.entries()), "export")
    return replay


def assert_all_agree(hub, game=EXTENDED):
    replay = replayed(hub, game)
    assert [entry.verdict for entry in replay.entries] == [e.verdict for e in hub.referee.journal.entries()]
    assert replay.game.state() == hub.referee.game.state()
    assert history.reopen(hub.referee.journal).tables == hub.referee.game.tables


def test_a_late_touch_wins_and_the_game_master_is_told_what_changed(night):
    night.wait(300)
    night.referee.decide(
        [tap(1, "exit-east", "key-gold"), tap(2, "exit-east", "ana"), tap(100, "wand", "ana")]
    )
    night.referee.decide([tap(200.3, "glove", "ana")])
    (touch,) = night.referee.decide([tap(200.1, "wand", "sam")])

    state = night.referee.game.state()
    assert (touch.verdict.code, state["winner"]) == ("stalker_slain", "victims")
    assert "line 5 was “" in state["alerts"][0]["message"]
    assert "is now “The game is not running.”" in state["alerts"][0]["message"]
    assert_all_agree(night)


def test_a_batch_is_decided_in_the_order_of_time_and_answered_in_its_own(night):
    night.wait(10)
    entries = night.referee.decide([tap(2, "door-101", "ana"), tap(1, "door-101", "key-bronze")])
    assert [(entry.line, entry.verdict.code) for entry in entries] == [(3, "passed"), (2, "unlocked")]
    assert night.referee.game.state()["alerts"] == []


def test_late_reports_that_cancel_out_in_one_batch_replay_without_an_alert(night):
    night.wait(100)
    night.referee.decide([tap(50, "door-101", "ana")])
    takes_it_back = Arrival(2, {"do": "take", "player": "ben", "prop": "key-bronze"}, "gm")
    night.referee.decide([tap(1, "door-101", "key-bronze"), takes_it_back])
    assert night.referee.game.state()["alerts"] == []
    assert_all_agree(night)


def test_a_repeat_gets_the_verdict_that_it_first_got_even_after_that_has_changed(night):
    night.wait(10)
    first, twin = night.referee.decide(
        [tap(5, "door-101", "ana", "n/b/1"), tap(5, "door-101", "ana", "n/b/1")]
    )
    night.referee.decide([tap(1, "door-101", "key-bronze")])
    (again,) = night.referee.decide([tap(9, "door-101", "ana", "n/b/1")])
    assert first.line == twin.line == again.line
    assert (again.receipt.code, again.verdict.code) == ("locked", "passed")
    assert len(codes(night)) == 3


def test_a_preview_names_the_verdicts_that_would_change_and_changes_nothing(night):
    night.do("kill", player="ben")
    night.do("tap", node="door-101", tag="ben")
    before = night.referee.game.state()

    _, overturned, then = night.referee.preview(2)

    assert [(was.verdict.code, now.verdict.code) for was, now in overturned] == [
        ("killed", "void"),
        ("passed", "locked"),
    ]
    assert then.state()["players"]["ben"]["role"] == "victim"
    assert night.referee.game.state() == before
    assert night.do("tick").ok
    assert_all_agree(night)


def test_going_back_reaches_past_what_is_kept_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(timeline, "IN_MEMORY", 4)
    with DeskHub(EXTENDED, tmp_path / "data") as night:
        night.do("start")
        night.do("kill", player="ben")
        for _ in range(20):
            night.wait(1)
            night.do("tap", node="door-101", tag="ben")
        night.do("undo", line=2)
        assert codes(night).count("locked") == 20
    with DeskHub(EXTENDED, tmp_path / "data", night.kernel) as night:
        night.referee.decide([tap(0.5, "door-101", "key-bronze")])
        assert codes(night).count("passed") == 20
        assert_all_agree(night)


def test_a_failed_commit_leaves_no_trace_and_the_next_one_works(night):
    night.wait(10)
    night.do("tap", node="door-101", tag="ana")
    before = night.referee.game.state()
    free_the_disk = night.fill_the_disk()

    with pytest.raises(StorageError):
        night.referee.decide([tap(1, "door-101", "key-bronze", "n/b/1")])
    assert night.referee.game.state() == before
    assert "cannot be written" in night.referee.fault

    free_the_disk()
    assert night.referee.decide([tap(1, "door-101", "key-bronze", "n/b/1")])[0].line == 3
    assert night.referee.fault is None
    assert_all_agree(night)


def test_undoing_a_join_refuses_what_the_newcomer_did(night):
    night.do("join", player="dan", name="Dan")
    night.do("take", player="dan", prop="ball-1")
    night.do("undo", line=2)
    assert codes(night) == ["started", "void", "no_longer_fits", "undone"]
    assert night.referee.game.state()["props"]["ball-1"]["at"] == "hall-1"
    assert_all_agree(night)


@pytest.mark.parametrize(
    ("line", "problem"), [(3, "is an undo"), (4, "no earlier input"), (0, "will not do")]
)
def test_an_undo_must_name_an_earlier_input_that_is_no_undo(night, line, problem):
    night.do("tick")
    night.do("undo", line=2)
    with pytest.raises(InvalidInputError, match=problem):
        night.do("undo", line=line)


def test_a_timer_that_runs_out_puts_one_tick_in_the_journal(night):
    night.do("contact", door="door-101", open=True)
    for _ in range(30):
        night.wait(1)
        night.referee.run_timers()
    assert [entry.t for entry in night.referee.journal.entries() if entry.sender == "hub"] == [21]
    assert [alert["code"] for alert in night.referee.game.state()["alerts"]] == ["propped"]


def test_ids_go_by_arrival_when_one_late_input_lets_two_letters_through(tmp_path):
    with DeskHub(SHIP, tmp_path / "data") as ship:
        now = ship.referee.clock.now()
        ship.wait(100)
        for after, text in ((20, "first to arrive"), (10, "second to arrive")):
            ship.referee.decide(
                [Arrival(now + after, {"do": "send", "player": "ada", "to": "bo", "text": text}, "gm")]
            )
        ship.referee.decide([Arrival(now + 5, {"do": "badge", "player": "ada", "on": True}, "gm")])
        assert ship.referee.game.state()["letters"]["letter-1"]["text"] == "first to arrive"
        ship.do("undo", line=2)
    with DeskHub(SHIP, tmp_path / "data", ship.kernel) as ship:
        ship.do("send", player="ada", to="bo", text="after a restart")
        assert sorted(ship.referee.game.state()["letters"]) == ["letter-1", "letter-3"]
        assert_all_agree(ship, SHIP)


@pytest.mark.parametrize("slots", [2, keys.SLOTS])
def test_a_repeat_is_known_whether_indexed_or_not_and_after_a_restart(tmp_path, monkeypatch, slots):
    monkeypatch.setattr(keys, "READ_AT_ONCE", 2)
    monkeypatch.setattr(keys, "UNINDEXED", 3)
    monkeypatch.setattr(keys, "SLOTS", slots)
    taps = [tap(0, "landing", "ana", f"landing/b/{seq}") for seq in range(11)]
    for _ in range(2):
        with DeskHub(EXTENDED, tmp_path / "data") as night:
            assert [night.referee.decide([each])[0].line for each in taps * 2] == [*range(1, 12)] * 2
