"""What a journal promises of its writes and its reads."""

import pytest

from hub.referee.transaction import Arrival
from hub.rounds import begin_round
from hub.storage import history, keys
from hub.storage.answered import Answered
from hub.storage.errors import DamagedJournalError, StorageError
from hub.storage.store import Journal
from props.gamefile import read_game
from tests.hubs import SMALL, DeskHub

TICK = {"do": "tick"}


@pytest.fixture
def desk(tmp_path):
    with DeskHub(SMALL, tmp_path) as desk:
        desk.do("start")
        desk.wait(10)
        yield desk


def test_each_write_is_synced_to_the_disk_itself(desk):
    settings = ("synchronous", "fullfsync", "checkpoint_fullfsync")
    assert [desk.referee.journal.rows(f"PRAGMA {name}")[0][0] for name in settings] == [2, 1, 1]


def test_the_mark_has_the_last_line_of_a_batch_and_one_lost_line_is_missed(desk):
    journal = desk.referee.journal
    desk.referee.decide([Arrival(t, TICK, "gm") for t in (1, 2, 3)])
    assert journal.mark.read() == Answered(lines=4)
    journal.rows("DELETE FROM entries WHERE line = 4")
    with pytest.raises(DamagedJournalError, match="lacks line 4,"):
        Journal(journal.path)


def test_a_line_that_was_read_before_its_write_is_stored_once(desk):
    desk.referee.transact(lambda work: (work.submit(TICK), work.journal.last_line()))
    assert desk.referee.query_journal(Journal.last_line) == 2


def test_a_write_that_fails_half_way_leaves_none_of_its_lines(desk):
    journal = desk.referee.journal
    journal.rows("CREATE TEMP TRIGGER full BEFORE INSERT ON facts BEGIN SELECT raise(ABORT, 'full'); END")
    with pytest.raises(StorageError):
        desk.referee.transact(lambda work: (work.submit(TICK), work.save_facts(any=1)))
    assert desk.do("pause").ok
    assert desk.referee.query_journal(lambda it: [entry.input["do"] for entry in it.entries()]) == [
        "start",
        "pause",
    ]


def test_a_repeat_is_known_by_the_index_after_a_restart(desk, tmp_path, monkeypatch):
    def lines(hub):
        return [hub.referee.submit(TICK, key=str(number)).line for number in range(7)]

    monkeypatch.setattr(keys, "UNINDEXED", 2)
    first = lines(desk)
    desk.referee.close()
    with DeskHub(SMALL, tmp_path, desk.kernel) as again:
        assert lines(again) == first


def test_a_frozen_reader_sees_no_later_line_and_paging_back_repeats_none(desk):
    with desk.referee.journal.frozen() as frozen:
        desk.do("pause")
        assert frozen.last_line() == 1
    assert [entry.line for entry in desk.referee.journal.latest(5, before=2)] == [1]


def test_a_late_line_is_read_back_in_its_place(desk):
    desk.do("arrive", player="ana", at="hall-2")
    desk.referee.submit({"do": "arrive", "player": "ana", "at": "stairs"}, "player:ana", t=5)
    journal = desk.referee.journal
    assert [entry.line for entry, _ in history.walk(journal)] == [1, 3, 2]
    assert history.reopen(journal).tables == desk.referee.game.tables


def test_a_snapshot_of_the_last_round_is_not_stored_in_the_next(desk, monkeypatch):
    def while_a_round_begins(_):
        begin_round(desk.referee, desk.hub.rounds, read_game(SMALL))
        return history.Snapshot(1, 1, 1, [])

    version = desk.referee.version
    monkeypatch.setattr(history, "next_snapshot", while_a_round_begins)
    desk.referee.save_snapshot()
    assert desk.referee.journal.fact("snapshot") is None
    assert desk.referee.version > version
