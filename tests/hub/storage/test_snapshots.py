from random import Random

import pytest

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
    assert referee.journal.fact("snapshot")
