"""The Beacons of format 1's manual, as written there, with only its registration changed."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.hubs import HubProcess
from tests.parts import ROOT
from tests.plugins import register

PAGE = ROOT / "tests/stored/format-1/adding-a-game.md"
REGISTRATION = """
from hub.games import GameSpec
from hub.rules.beacons import GAME
from props.gamefile.beacons import Course

SPEC = GameSpec(model=Course, game=GAME, web="hub.web.beacons:PLUGIN")
"""


@pytest.mark.slow
def test_the_third_game_plays_as_its_page_builds_it(tmp_path, mosquitto):
    for package in ("deploy", "hub", "props"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name, code in re.findall(r"^`([\w./]+)`[^\n]*:\n\n```\w+\n(.*?)^```", PAGE.read_text(), re.S | re.M):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code)
    (tmp_path / "registration.py").write_text(REGISTRATION)
    register(tmp_path, beacons="registration:SPEC")
    pfahler = [sys.executable, "-P", "-m", "hub"]

    replay = [sys.executable, "-m", "hub", "replay", "beacons.toml", "taps.jsonl"]
    assert (
        "Ana has found them all."
        in subprocess.run(replay, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    )

    env = {"PYTHONPATH": str(tmp_path)}
    with HubProcess(
        tmp_path / "beacons.toml", tmp_path / "data", mosquitto.url, env=env, program=pfahler
    ) as hub:
        hub.do("undo", line=hub.do("tap", node="pond", uid="A0000001")["line"])
        hub.do("tap", node="tower", uid="A0000001")
        assert "Ana finds tower." in hub.open("/").read().decode()
        assert [hub.open(path).status for path in ("/journal", "/nodes", "/setup", "/players")] == [200] * 4
        hub.token = hub.get("/api/links")["ana"]["token"]
        assert "You have found 1." in hub.open("/").read().decode()
