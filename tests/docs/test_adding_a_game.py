"""The example game, installed by pip as its page says."""

import json
import re
import subprocess
import sys

import pytest

from tests.docs.pages import text_of
from tests.hub.cues.ear import Ear
from tests.hubs import HubProcess
from tests.parts import until
from tests.plugins import EXAMPLE, pfahler


def test_the_page_quotes_the_example_as_it_is():
    quoted = re.findall(r"^`([\w./]+)`[^\n]*:\n\n```\w+\n(.*?)^```", text_of("adding-a-game.md"), re.S | re.M)
    assert len(quoted) >= 4
    for name, code in quoted:
        assert code in (EXAMPLE / name).read_text(), name


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder, EXAMPLE], check=True)
    return folder


@pytest.mark.slow
def test_it_has_the_commands_of_any_game(site, tmp_path):
    def run(*arguments):
        done = pfahler(site, *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / "runners.csv").write_text("Name,Tag\nAna Reyes,A0:00:00:01\nBen Cole,A0:00:00:02\n")
    run("new", "race", "--rules", "beacons", "--nodes", 2)
    run("roster", "race/game.toml", "runners.csv")
    written = (tmp_path / "race/game.toml").read_text()
    assert ("Ana Reyes" in written, "Sample 1" in written) == (True, False)
    assert "ready to play" in run("check", "race/game.toml")
    assert "2 pages" in run("print", "race/game.toml", "-o", "cards.pdf")
    played = json.loads(run("replay", EXAMPLE / "game.toml", EXAMPLE / "taps.jsonl", "--json"))
    assert [verdict["code"] for verdict in played["verdicts"]] == ["found", "found", "won"]


@pytest.mark.slow
def test_it_plays_on_a_hub_with_pages_and_cues(site, tmp_path, mosquitto):
    data = tmp_path / "data"
    with HubProcess(EXAMPLE / "game.toml", data, mosquitto.url, env={"PYTHONPATH": str(site)}) as hub:
        hub.do("tap", node="tower", uid="A0000001")
        paths = ("/", "/journal", "/nodes", "/setup", "/players", "/props.pdf", "/cues", "/rounds")
        assert [path for path in paths if hub.open(path).status != 200] == []
        until(lambda: hub.get("/healthz").get("broker", True), "the hub to reach its broker")
        with Ear(mosquitto.address, "park/lamp") as lamp:
            assert hub.do("tap", node="pond", uid="A0000001")["code"] == "won"
            lamp.hears("park/lamp", b"on")
        hub.token = hub.get("/api/links")["ana"]["token"]
        assert "You have found 2 of 2." in hub.open("/").read().decode()
    assert pfahler(site, "export", "--data", data).stdout.count('"tap"') == 2


@pytest.mark.slow
def test_it_passes_the_test_kit(site, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_beacons.py"]
    assert "5 passed" in subprocess.run(command, cwd=EXAMPLE, capture_output=True, text=True).stdout
