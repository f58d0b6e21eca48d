import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.storage.backups import KEPT, Backups
from hub.storage.rounds import Rounds
from hub.storage.store import DamagedJournalError
from props.errors import PfahlerError
from tests.hubs import SMALL, DeskHub


@pytest.fixture
def rounds(tmp_path):
    """A round of 300 lines, with a backup at 200."""
    with DeskHub(SMALL, tmp_path / "data") as night:
        night.do("start")
        for line in range(2, 301):
            night.do("arrive", player="ana", at=f"hall-{line % 2 + 1}")
            if line == 200:
                Backups(night.hub.rounds).make()
    return Rounds(tmp_path / "data")


def restore(rounds, *arguments):
    return CliRunner().invoke(main, ["restore", "--data", str(rounds.data), *arguments])


HARMS = {
    "emptied": lambda content: b"",
    "cut at a page": lambda content: content[: 4096 * 8],
    "cut in the last page": lambda content: content[:-100],
    "overwritten": lambda content: b"not a database" * 4096,
    "a page of noise": lambda content: content[: 4096 * 12] + b"\xa5" * 4096 + content[4096 * 13 :],
    "a row that is no JSON": lambda content: content.replace(b'[["phase"', b'[{"phase"'),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_journal_is_named_left_alone_and_restored(rounds, harm):
    damaged = HARMS[harm](rounds.path(1).read_bytes())
    rounds.path(1).write_bytes(damaged)

    with pytest.raises(DamagedJournalError, match=r"1\.sqlite is damaged or cut off.*pfahler restore"):
        DeskHub(SMALL, rounds.data)
    assert rounds.path(1).read_bytes() == damaged

    assert "up to line 200" in restore(rounds).output
    assert next(rounds.data.glob("set-aside/*/1.sqlite")).read_bytes() == damaged
    with DeskHub(SMALL, rounds.data) as night:
        assert (night.referee.last_line, night.do("tick").ok) == (200, True)


def test_a_missing_journal_is_not_silently_begun_again(rounds):
    rounds.delete(1)
    with pytest.raises(DamagedJournalError, match="the file is missing"):
        DeskHub(SMALL, rounds.data)
    with DeskHub(SMALL, rounds.data, on_change="fresh"):
        assert rounds.numbers() == [2]


def test_a_journal_that_lost_its_end_is_found_out_by_a_backup(rounds):
    with closing(sqlite3.connect(rounds.path(1))) as database, database:
        database.execute("DELETE FROM entries WHERE line > 150")
    with pytest.raises(DamagedJournalError, match="it has 150 lines, and a backup has 200"):
        DeskHub(SMALL, rounds.data)


def test_a_journal_of_a_later_format_asks_for_an_upgrade(rounds):
    with closing(sqlite3.connect(rounds.path(1))) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(PfahlerError, match=r"format 99.*Upgrade"):
        DeskHub(SMALL, rounds.data)


def test_only_recent_backups_are_kept_and_a_damaged_one_is_passed_over(rounds):
    backups = Backups(rounds)
    with DeskHub(SMALL, rounds.data) as night:
        for _ in range(KEPT + 2):
            night.do("tick")
            backups.make()
    assert [backup.lines for backup in backups.newest_first()] == [307, 306, 305, 304, 303]
    backups.newest().path.write_bytes(b"")
    assert "up to line 306" in restore(rounds).output
    assert "up to line 304" in restore(rounds, "1-304").output
    with DeskHub(SMALL, rounds.data) as night:
        assert night.referee.last_line == 304


def test_nothing_is_restored_under_a_running_hub(rounds):
    with rounds.locked():
        result = restore(rounds)
        assert "1-200: round 1 up to line 200" in restore(rounds, "--list").output
    assert (result.exit_code, "Another hub is already running" in result.output) == (2, True)
