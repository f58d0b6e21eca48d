"""The node's side of an update, piece by piece."""

from base64 import b64encode

import pytest

from firmware.slots import choose, write_choice
from nodes.updates import TRIAL_S, Updater
from props.programs import NodeProgram
from props.protocol import encode

KEY = "k" * 70
NEW = NodeProgram({"nodes/node.py": b"print(1)\n" * 50, "empty.py": b""})


def pieces(attempt="a1", packed=NEW.packed):
    about = {"attempt": attempt, "version": NEW.version, "size": len(NEW.packed), "sha256": NEW.sha256}
    return [
        encode(
            about
            | {"signature": NEW.signature(KEY), "at": at, "data": b64encode(packed[at : at + 200]).decode()}
        )
        for at in range(0, len(packed), 200)
    ]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "old").mkdir()
    write_choice(str(tmp_path), {"current": "old"})
    return tmp_path


def started(folder):
    return Updater(str(folder), choose(str(folder)), KEY, lambda: None)


def test_repeated_and_early_pieces_change_nothing(folder):
    updater, (first, second, third) = started(folder), pieces()
    taken = [
        updater.hear(piece) for piece in (second, first, first, third, second, b"{}", b"[", third, third)
    ]
    assert taken == [False, True, False, False, True, False, False, True, False]
    assert updater.wants_restart
    assert {path: (folder / NEW.version / path).read_bytes() for path in NEW.files} == NEW.files


def test_a_damaged_program_is_not_put_on_trial(folder):
    updater = started(folder)
    for piece in pieces(packed=NEW.packed.replace(b"1", b"2")):
        updater.hear(piece)
    assert (updater.health()["update"]["problem"], choose(str(folder))) == ("damaged", "old")


def test_a_power_cut_in_mid_update_leaves_the_old_version_and_it_starts_over(folder):
    started(folder).hear(pieces()[0])
    updater = started(folder)
    assert updater.health() == {"version": "old"}
    assert all(map(updater.hear, pieces()))
    assert choose(str(folder)) == NEW.version


@pytest.mark.parametrize(("hears_hub", "kept"), [(True, NEW.version), (False, "old")])
def test_a_new_version_stays_only_if_it_hears_the_hub(folder, hears_hub, kept):
    old = started(folder)
    assert all(map(old.hear, pieces()))
    new = started(folder)
    assert new.health() == {"version": NEW.version, "on_trial": True}
    new.tick(False, 0)
    new.tick(hears_hub, TRIAL_S + 1)
    assert (new.wants_restart, started(folder).health()["version"]) == (not hears_hub, kept)


def test_a_folder_that_cannot_be_written_is_told_to_the_hub(tmp_path):
    (tmp_path / "file").touch()
    updater = Updater(str(tmp_path / "file/programs"), "old", KEY, lambda: None)
    assert updater.hear(pieces()[0])
    assert updater.health()["update"] == {"attempt": "a1", "problem": "no_room"}
