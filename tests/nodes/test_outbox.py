import resource
import signal
from contextlib import closing, contextmanager

import pytest

from nodes.outbox import Outbox
from props.errors import PfahlerError
from tests.parts import ROOT

STORED = (ROOT / "tests/stored/format-1/outbox.jsonl").read_bytes()


def opened(folder):
    outbox = Outbox(folder)
    outbox.open()
    return closing(outbox)


def report(seq):
    return {"boot": "b", "seq": seq, "type": "button"}


def drain(folder):
    reports = []
    with opened(folder) as outbox:
        while outbox.oldest:
            reports.append(outbox.oldest)
            outbox.settle(outbox.oldest)
    return reports


@contextmanager
def files_stop_at(size):
    """The kernel cuts a write short and fails the next, as on a full disk."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_an_outbox_of_format_1_is_read(tmp_path):
    (tmp_path / "outbox.jsonl").write_bytes(STORED)
    with opened(tmp_path) as outbox:
        assert outbox.state == {"game": "5f2c91d0", "opens_for": ["000B1234"]}
    assert [(each["seq"], each.get("shown")) for each in drain(tmp_path)] == [(2, "yes"), (3, None)]
    assert drain(tmp_path) == []


def test_a_newer_outbox_is_left_alone(tmp_path):
    newer = STORED.replace(b'"outbox":1', b'"outbox":2')
    (tmp_path / "outbox.jsonl").write_bytes(newer)
    with pytest.raises(PfahlerError, match="newer Pfahler"):
        opened(tmp_path)
    assert (tmp_path / "outbox.jsonl").read_bytes() == newer


@pytest.mark.parametrize("tail", [b"", b"\0" * 100, b"\xff[[["])
def test_a_torn_write_loses_only_its_own_line(tmp_path, tail):
    whole = STORED[: STORED.rindex(b'{"report"')]
    for cut in range(len(whole), len(STORED) - 2, 9):
        (tmp_path / "outbox.jsonl").write_bytes(STORED[:cut] + tail)
        with opened(tmp_path) as outbox:
            outbox.put(report(4))
            assert not outbox.damaged
        assert [each["seq"] for each in drain(tmp_path)] == [2, 3, 4]


def test_a_report_is_in_the_file_before_put_returns(tmp_path):
    with opened(tmp_path) as outbox:
        outbox.put(report(7))
        assert b'"seq":7' in outbox.path.read_bytes()


def test_a_full_disk_loses_nothing_and_is_written_once_there_is_room(tmp_path):
    with opened(tmp_path) as outbox:
        with files_stop_at(100):
            for seq in range(1, 6):
                outbox.put(report(seq))
            outbox.tidy()
        assert (outbox.on_disk, len(outbox)) == (False, 5)
        outbox.tidy()
        assert outbox.on_disk
    assert drain(tmp_path) == [report(seq) for seq in range(1, 6)]


def test_a_node_that_starts_on_a_full_disk_keeps_what_was_stored(tmp_path):
    (tmp_path / "outbox.jsonl").write_bytes(STORED)
    with files_stop_at(10), opened(tmp_path) as outbox:
        waiting = len(outbox)
    assert waiting == 2
    assert (tmp_path / "outbox.jsonl").read_bytes() == STORED


def test_the_file_does_not_grow(tmp_path):
    with opened(tmp_path) as outbox:
        outbox.put(report(0))
        for seq in range(1, 5000):
            outbox.put(report(seq))
            outbox.settle(outbox.oldest)
            outbox.tidy()
            assert outbox.path.stat().st_size < 50_000
    assert drain(tmp_path) == [report(4999)]
