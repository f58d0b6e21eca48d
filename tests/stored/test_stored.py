import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hub.rules.game import Game
from hub.storage import history
from tests.hubs import DeskHub

STORED = [
    data for data in sorted(Path(__file__).parent.glob("format-*/*/data")) if data.parent.name != "killed-hub"
]


@pytest.fixture(params=STORED, ids=lambda data: "/".join(data.parts[-3:-1]))
def folder(request, tmp_path):
    return Path(shutil.copytree(request.param.parent, tmp_path / "stored"))


def holds(now, then):
    """Later releases may add keys, and may not change or drop any."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_it_opens_as_it_was_left_with_no_rule_run(folder, monkeypatch):
    monkeypatch.delattr(Game, "decide")
    with DeskHub(folder / "game.toml", folder / "data") as night:
        entries = [json.loads(line) for line in (folder / "entries.jsonl").read_text().splitlines()]
        assert holds(night.client().get("/api/journal").json["entries"], entries)
        assert holds(night.referee.game.state(), json.loads((folder / "state.json").read_bytes()))


def test_no_field_of_any_row_is_lost(folder):
    with closing(sqlite3.connect(folder / "data/rounds/1.sqlite")) as database:
        stored = database.execute("SELECT changes FROM entries ORDER BY t, line").fetchall()
    with DeskHub(folder / "game.toml", folder / "data") as night:
        for (changes,), (entry, _) in zip(stored, history.walk(night.referee.journal), strict=True):
            read = [
                [table, key, *(row and row._asdict() for row in rows)] for table, key, *rows in entry.changes
            ]
            assert holds(json.loads(json.dumps(read)), json.loads(changes or "[]"))


def test_its_sign_ins_still_work_and_the_game_goes_on(folder):
    (token,) = json.loads((folder / "data/secrets.json").read_text())["players"].values()
    with DeskHub(folder / "game.toml", folder / "data") as night:
        phone = night.app.test_client()
        assert phone.get(f"/in/{token}", follow_redirects=True).status_code == 200
        assert night.do("undo", line=1).code == "undone"
        assert history.reopen(night.referee.journal).tables == night.referee.game.tables
