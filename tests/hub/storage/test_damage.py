import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.storage.backups import KEPT, Backups, is_sound
from hub.storage.errors import DamagedJournalError
from hub.storage.rounds import Rounds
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


def test_a_journal_that_lost_its_end_and_its_mark_is_found_out_by_a_backup(rounds):
    rounds.path(1).with_suffix(".sqlite-answered").unlink()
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


@pytest.fixture
def killed(tmp_path):
    """What SIGKILL leaves of 43 lines that are all still in the log. The last is a call for help."""
    with DeskHub(SMALL, tmp_path / "running") as hub:
        hub.do("start")
        for line in range(2, 43):
            hub.do("hint", text=f"Line {line}")
            if line == 5:
                Backups(hub.hub.rounds).make()
        hub.do("help", player="ana")
        return Rounds(shutil.copytree(tmp_path / "running", tmp_path / "data"))


def zero(path, start, length=4096):
    content = path.read_bytes()
    path.write_bytes(content[:start] + bytes(length) + content[start + length :])


@pytest.mark.parametrize("backed_up", [True, False])
def test_lines_lost_in_a_damaged_log_are_named_and_the_rest_is_saved(killed, backed_up):
    if not backed_up:
        shutil.rmtree(killed.data / "backups")
    log = killed.path(1).with_suffix(".sqlite-wal")
    zero(log, log.stat().st_size // 2)
    damaged = log.read_bytes()

    with pytest.raises(
        DamagedJournalError, match=r"lacks lines (\d+) to 43, which the hub had answered"
    ) as told:
        DeskHub(SMALL, killed.data)
    first_lost = int(str(told.value).partition("lacks lines ")[2].split()[0])
    assert (5 < first_lost < 43, log.read_bytes()) == (True, damaged)
    assert CliRunner().invoke(main, ["export", "--data", str(killed.data)]).exit_code == 2

    assert f"It lacks lines {first_lost} to 43" in restore(killed).output
    assert next(killed.data.glob("set-aside/*/1.sqlite-wal")).read_bytes() == damaged
    with DeskHub(SMALL, killed.data) as hub:
        hub.chores.do()
        (alert,) = [each for each in hub.hub.notices.standing() if each["code"] == "lines_lost"]
        assert (hub.referee.last_line, f"lines {first_lost} to 43" in alert["message"]) == (
            first_lost - 1,
            True,
        )


def test_a_log_that_was_left_out_of_a_copy_is_missed(killed):
    killed.path(1).with_suffix(".sqlite-wal").unlink()
    with pytest.raises(DamagedJournalError, match="lacks lines 1 to 43"):
        DeskHub(SMALL, killed.data)


def test_a_lost_held_report_is_missed_too(rounds):
    with DeskHub(SMALL, rounds.data) as hub:
        hub.referee.transact(lambda t: t.hold("wand", {"do": "button", "node": "wand"}, "wand/old/1"))
    with closing(sqlite3.connect(rounds.path(1))) as database, database:
        database.execute("DELETE FROM held")
    with pytest.raises(DamagedJournalError, match="lacks 1 of the held reports"):
        DeskHub(SMALL, rounds.data)


def test_a_torn_mark_harms_nothing(killed):
    killed.path(1).with_suffix(".sqlite-answered").write_bytes(b"\xff" * 20)
    with DeskHub(SMALL, killed.data) as hub:
        assert hub.referee.last_line == 43


def test_a_journal_that_is_gone_before_its_first_backup_is_missed(killed):
    shutil.rmtree(killed.data / "backups")
    killed.path(1).unlink()
    with pytest.raises(DamagedJournalError, match="the file is missing"):
        DeskHub(SMALL, killed.data)


def test_whichever_page_is_zeroed_the_damage_is_told(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as hub:
        for text in ("é" * 4000, "short"):
            hub.do("edit", patch={"safety": {"phone": "1"}})
            hub.do("hint", text=text)
    rounds = Rounds(tmp_path / "data")
    sound = rounds.path(1).read_bytes()
    with rounds.read() as journal:
        entries = list(journal.entries())
    for start in range(0, len(sound), 4096):
        rounds.path(1).write_bytes(sound)
        zero(rounds.path(1), start)
        try:
            with rounds.read() as journal:
                assert list(journal.entries()) == entries, f"The page at {start} is lost in silence"
        except DamagedJournalError:
            with pytest.raises(DamagedJournalError):
                DeskHub(SMALL, rounds.data)


def test_restore_passes_over_a_backup_that_opens_but_cannot_be_read(rounds):
    backups = Backups(rounds)
    backups.make()
    newest = backups.newest().path
    newest.write_bytes(HARMS["a row that is no JSON"](newest.read_bytes()))
    rounds.path(1).write_bytes(b"")
    assert "line 300, as copied" in (listed := restore(rounds, "--list").output.splitlines())[0]
    assert [line.endswith("(damaged)") for line in listed] == [True, False]
    assert "up to line 200" in (output := restore(rounds).output)
    assert "It lacks lines 201 to 300" in output
    with DeskHub(SMALL, rounds.data) as hub:
        assert hub.referee.last_line == 200


def test_a_zeroed_backup_is_made_again(rounds):
    backups = Backups(rounds)
    backups.make()
    zero(backups.newest().path, 0, backups.newest().path.stat().st_size)
    backups.make()
    assert is_sound(backups.newest())
