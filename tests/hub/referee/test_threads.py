"""The referee among threads: shared syncs, reads during a write, and failing listeners."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import pytest

from hub.referee.timeline import Timeline
from hub.storage.store import StorageError
from props.errors import InvalidInputError
from tests.hub.referee.test_live import assert_all_agree, codes
from tests.hubs import EXTENDED, DeskHub
from tests.parts import until

KILL = {"do": "kill", "player": "ben"}


@pytest.fixture
def hub(tmp_path):
    with DeskHub(EXTENDED, tmp_path / "data") as hub:
        hub.do("start")
        yield hub


@contextmanager
def stuck_in_a_sync(hub, given=KILL):
    """Yields what starts more work behind an input whose write does not end within the block."""
    journal, syncing, go_on, futures = hub.referee.journal, threading.Event(), threading.Event(), []
    commit, hub.commits = journal.write, 0

    def slow_commit():
        hub.commits += 1
        syncing.set()
        assert go_on.wait(30)
        return commit()

    def behind(call, *arguments):
        futures.append(pool.submit(call, *arguments))
        until(lambda: len(hub.referee._queue._waiting) == len(futures), "it to wait")
        return futures[-1]

    journal.write = slow_commit
    with ThreadPoolExecutor(30) as pool:
        hub.first = pool.submit(hub.referee.submit, given)
        assert syncing.wait(30)
        try:
            yield behind
        finally:
            go_on.set()


def test_all_who_wait_share_one_sync_and_none_is_answered_before_it(hub):
    with stuck_in_a_sync(hub) as behind:
        hints = [behind(hub.referee.submit, {"do": "hint", "text": str(n)}) for n in range(20)]
        assert not any(future.done() for future in [hub.first, *hints])
    assert ([future.result().line for future in hints], hub.commits) == ([*range(3, 23)], 2)
    assert_all_agree(hub)


def test_a_read_neither_waits_for_a_write_nor_sees_it(hub):
    referee = hub.referee
    before = referee.snapshot().state()
    with stuck_in_a_sync(hub):
        assert referee.snapshot().state() == referee.query(lambda game: game.state()) == before
        assert referee.query_journal(lambda journal: journal.last_line()) == referee.last_line == 1
    assert referee.snapshot().state()["players"]["ben"]["role"] == "zombie"
    assert referee.query_journal(lambda journal: journal.last_line()) == referee.last_line == 2


def test_work_that_shares_a_write_sees_the_work_before_it_and_fails_alone(hub):
    referee, who = hub.referee, ContextVar("who")

    def look(name):
        who.set(name)
        return referee.transact(lambda t: (who.get(), t.journal.latest(1)[0].input, list(t.game.calls)))

    with stuck_in_a_sync(hub) as behind:
        call = behind(referee.submit, {"do": "help", "player": "ana"}, "gm", "one")
        repeat = behind(referee.submit, {"do": "help", "player": "ana"}, "gm", "one")
        bad = behind(referee.submit, {"do": "nothing"})
        seen = behind(look, "me")
        behind(referee.submit, {"do": "undo", "line": 3})
    assert call.result().line == repeat.result().line == 3
    assert isinstance(bad.exception(), InvalidInputError)
    assert seen.result() == ("me", {"do": "help", "player": "ana"}, ["ana"])
    assert codes(hub) == ["started", "killed", "void", "undone"]
    assert_all_agree(hub)


def test_a_shared_write_that_fails_fails_for_all_and_leaves_no_trace(hub):
    referee, before = hub.referee, hub.referee.snapshot().state()
    free_the_disk = hub.fill_the_disk()
    with stuck_in_a_sync(hub) as behind:
        failed = [
            behind(referee.submit, KILL, "gm", "one"),
            behind(referee.submit, {"do": "undo", "line": 1}),
            behind(referee.transact, lambda t: t.hold("wand", {"do": "button", "node": "wand"}, "w/1")),
        ]
    assert {type(future.exception()) for future in [hub.first, *failed]} == {StorageError}
    assert (referee.snapshot().state(), referee.held, referee.last_line) == (before, {}, 1)
    free_the_disk()
    assert referee.submit(KILL, "gm", "one").line == 2
    assert_all_agree(hub)


def test_a_preview_holds_up_no_input(hub, monkeypatch):
    hub.referee.submit(KILL)
    add, lines = Timeline.add, []

    def add_while_another_plays(timeline, batch):
        if batch[0].input["do"] == "undo":
            with ThreadPoolExecutor() as pool:
                lines.append(pool.submit(hub.referee.submit, {"do": "pause"}).result(30).line)
        return add(timeline, batch)

    monkeypatch.setattr(Timeline, "add", add_while_another_plays)
    assert (hub.referee.preview(2).game.phase, lines) == ("running", [3])


def test_a_listener_that_raises_harms_neither_the_sender_nor_the_next_listener(hub, caplog):
    heard = []
    hub.referee.on_stored.listen(lambda stored: 1 / 0)
    hub.referee.on_stored.listen(lambda stored: hub.do("tick"))
    hub.referee.on_stored.listen(lambda stored: heard.append((stored.round, stored.revision.new[0].line)))
    answer = hub.client().post("/api/actions", json=KILL)
    assert (answer.status_code, heard, hub.referee.last_line) == (200, [(hub.referee.round, 2)], 2)
    assert "ZeroDivisionError" in caplog.text
    assert "cannot call the referee to write" in caplog.text


def test_a_dated_input_stays_within_the_round_and_after_its_senders_last_but_help_counts_now(hub):
    hub.wait(100)

    def send(sender, t, do="tick", **fields):
        entry = hub.referee.journal.entry(hub.referee.submit({"do": do, **fields}, sender, t=t).line)
        return entry.t, entry.heard

    assert send("player:ana", 5, "help", player="ana") == (100, None)
    assert send("player:ana", 40) == send("player:ana", 30) == (40, 100)
    assert [send("player:ben", -5), send("player:ben", 500)] == [(0, 100), (100, 100)]
    assert_all_agree(hub)
