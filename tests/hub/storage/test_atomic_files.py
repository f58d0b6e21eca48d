import os
import threading
from concurrent.futures import ThreadPoolExecutor

from hub.storage.atomic_files import write_whole


def test_of_two_saves_at_once_both_succeed_and_one_wins_whole(tmp_path, monkeypatch):
    both_written, fsync = threading.Barrier(2, timeout=30), os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: (both_written.wait(), fsync(descriptor)))
    contents = [b"a long first text", b"short"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda content: write_whole(tmp_path / "game.toml", content), contents))
    (only,) = tmp_path.iterdir()
    assert only.read_bytes() in contents
