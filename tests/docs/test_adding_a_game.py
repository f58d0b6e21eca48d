import re
import shutil
import subprocess
import sys

from tests.docs.pages import text_of
from tests.hubs import HubProcess
from tests.parts import ROOT


def test_the_third_game_plays_as_its_page_builds_it(tmp_path, mosquitto):
    for package in ("deploy", "hub", "props"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name, code in re.findall(
        r"^`([\w./]+)`[^\n]*:\n\n```\w+\n(.*?)^```", text_of("adding-a-game.md"), re.S | re.M
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code)
    with (tmp_path / "props/gamefile/validation.py").open("a") as validation:
        validation.write('from props.gamefile.beacons import Course\nMODELS["beacons"] = Course\n')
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
