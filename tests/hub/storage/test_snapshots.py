from random import Random

import pytest

from hub.referee.timeline import TICK
from hub.referee.transaction import Arrival
from hub.storage import history
from hub.storage.store import Journal
from tests.hubs import EXTENDED, DeskHub


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "SNAPSHOT_EVERY", 3)
    monkeypatch.setattr(history, "LEFT_OUT", 4)
    with DeskHub(EXTENDED, tmp_path) as hub:
        hub.do("start")
        yield hub


def test_a_restart_reads_only_the_lines_that_the_snapshot_leaves_out(hub, monkeypatch):
    for number in range(30):
        hub.wait(1)
        hub.do("hint", text=str(number))
    hub.chores.back_up()
    hub.do("undo", line=30)
    read, changes_between = [], Journal.changes_between
    monkeypatch.setattr(
        Journal, "changes_between", lambda *given: read.extend(changes_between(*given)) or read
    )
    assert (history.reopen(hub.referee.journal).tables, len(read)) == (hub.referee.game.tables, 4)


@pytest.mark.parametrize("seed", range(3))
def test_it_opens_as_it_stood_whatever_reaches_back_into_a_snapshot(hub, seed):
    dice, referee = Random(seed), hub.referee
    for step in range(120):
        hub.wait(dice.choice([0, 0, 1]))
        tag, node = dice.choice(["ana", "ben", "key-bronze", "ball-1"]), dice.choice(["door-101", "landing"])
        line = dice.randint(max(referee.last_line - 12, 1), referee.last_line)
        if dice.random() < 0.15 and line > 1 and referee.journal.entry(line).input["do"] != "undo":
            hub.do("undo", line=line)
        else:
            late = dice.choice([0, 0, 0, 1, 5])
            referee.submit({"do": "tap", "node": node, "tag": tag}, str(step), t=referee.clock.now() - late)
        if dice.random() < 0.3:
            referee.save_snapshot()
        if step % 2:
            reopened = history.reopen(referee.journal)
            assert (reopened.tables, reopened.t) == (referee.game.tables, referee.game.t)
            since, newest = history.newest(referee.journal, reopened, most := dice.choice([2, 6, 50]))
            assert newest == list(referee.journal.in_time(reopened, since, history.END))
            assert min(most, history.LEFT_OUT, referee.last_line - 1) < len(newest) <= most + 1
    assert referee.journal.fact("snapshot")


def test_each_senders_last_time_is_known_on_both_sides_of_a_snapshot(hub):
    for sender in ("early", "both", "twice") * 3:
        hub.wait(1)
        hub.referee.submit({"do": "hint", "text": sender}, sender)
    hub.referee.save_snapshot()
    hub.wait(1)
    hub.referee.decide([Arrival(t, TICK, sender) for sender, t in (("both", 10), ("twice", 2), ("new", 3))])
    journal = hub.referee.journal
    assert journal.fact("last_times")[0] == 10
    assert journal.last_times() == {"gm": 0, "early": 7, "both": 10, "twice": 9, "new": 3}
