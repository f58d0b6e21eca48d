"""A whole data directory, as SIGKILL left it in the second round: log, backups, spent cues and secrets."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.cues.spent import Spent
from nodes import config
from tests.hubs import DeskHub
from tests.stored.test_stored import holds

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(FORMAT_1 / "killed-hub", tmp_path / "stored"))


@pytest.fixture
def hub(folder):
    with DeskHub(folder / "game.toml", folder / "data") as opened:
        yield opened


def test_the_lines_in_its_log_and_the_open_call_are_there(hub, folder):
    entries = [json.loads(line) for line in (folder / "entries.jsonl").read_text().splitlines()]
    state = hub.client().get("/api/state").json
    assert holds(hub.client().get("/api/journal").json["entries"], entries)
    assert holds(state["players"], json.loads((folder / "state.json").read_bytes())["players"])
    assert [call["player"] for call in state["help"]] == ["ana"]


def test_a_held_report_can_be_ruled_on(hub):
    (held,) = hub.client().get("/api/state").json["held"]
    assert hub.client().post(f"/api/held/{held['id']}", json={"count": False}).json["code"] == "discarded"


def test_a_retry_of_an_old_press_is_known(hub):
    kill = {"do": "kill", "player": "ben"}
    answer = hub.client().post("/api/actions", json=kill, headers={"Idempotency-Key": "kill-1"})
    assert (answer.json["code"], answer.headers["Idempotent-Replayed"]) == ("killed", "true")


def test_a_phone_stays_signed_in_and_every_printed_code_leads_to_its_page(hub, folder):
    phone = hub.app.test_client()
    phone.set_cookie(*(folder / "cookie.txt").read_text().strip().split("="))
    assert phone.get("/api/state").json["viewer"]["player"] == "ana"
    codes = json.loads((FORMAT_1 / "killed-hub/data/secrets.json").read_text())["codes"]
    assert {phone.get(f"/c/{code}").status_code for code in codes.values()} == {200}


def test_a_cue_that_has_fired_stays_spent(hub, folder):
    assert not Spent(folder / "data", hub.referee.round).spend("first/first-death")


def test_the_past_round_exports_and_a_backup_goes_back_in(folder):
    data = ["--data", str(folder / "data")]
    exported = CliRunner().invoke(main, ["export", "--round", "1", *data]).output.splitlines()
    assert [json.loads(line)["do"] for line in exported] == ["start", "kill", "end", "confirm_result"]
    assert CliRunner().invoke(main, ["restore", *data]).exit_code == 0
    with DeskHub(folder / "game.toml", folder / "data") as restored:
        assert restored.client().get("/api/state").json["last_line"] == 3


def test_a_provisioned_nodes_settings_open():
    node = config.load(FORMAT_1 / "node.toml")
    assert (node.id, node.password) == ("door-101", "sample-password-of-door-101")
    assert (str(node.broker), node.wiring.readers, node.wiring.button) == ("mqtt://192.0.2.1:1883", 1, True)
