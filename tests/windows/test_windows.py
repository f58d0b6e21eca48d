"""What an organiser does on Windows, run by a Windows Python."""

import json
import socket
from contextlib import ExitStack, contextmanager

import pytest

from hub.machine.launcher import launcher
from tests.hubs import Api
from tests.parts import free_port, until
from tests.windows.wine import Windows, on_windows

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600), pytest.mark.xdist_group("windows")]

FOLDER = "Zoë’s 游戏"


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    machine = Windows(tmp_path_factory.mktemp("windows"))
    try:
        machine.install()
        yield machine
    finally:
        machine.shut_down()


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(windows, *arguments):
    """The process is killed at the end, with no chance to tidy up."""
    port = free_port()
    api = Api(f"http://127.0.0.1:{port}")
    with windows.started(windows.python, "-m", "hub", *arguments, "--port", port) as process:
        until(lambda: process.poll() is not None or api.is_healthy(), "the hub to start", 180)
        assert process.poll() is None, process.stdout.read().decode(errors="replace")
        api.port = port
        yield api


def test_a_game_is_played_killed_and_taken_up_again(windows):
    game, data = f"{FOLDER}\\game.toml", f"{FOLDER}\\data"
    assert FOLDER in windows.run(windows.pfahler, "new", FOLDER, "--players", "Sam,Jiří,Ana", "--nodes", 0)
    hub = ["hub", game, "--data", data, "--host", "0.0.0.0"]
    with serving(windows, *hub) as api:
        assert api.do("start")["ok"]
        assert api.do("kill", player="jiri")["code"] == "killed"
        assert "Jiří" in api.open("/").read().decode()
        assert api.open("/props.pdf").read().startswith(b"%PDF")
        assert api.open("/doctor").status == 200
        assert "already" in windows.run(windows.pfahler, *hub, "--port", 0, status=2)
        with ExitStack() as idle:
            for _ in range(600):
                idle.enter_context(socket.create_connection(("127.0.0.1", api.port)))
            assert api.do("help", player="ana")["code"] == "help"
        played = api.journal()
    with serving(windows, *hub) as api:
        assert api.journal()[: len(played)] == played
        assert all(api.do(action)["ok"] for action in ("all_clear", "end", "confirm_result"))
        assert api.request("/setup/save", {})[1]["ok"]
        assert windows.run(windows.pfahler, "export", "--data", data).count('"do"') == len(api.journal())
        cast = {"stalker": "ana", "playing": ["sam", "jiri", "ana"]}
        for path, body in (("/evening/round", cast), ("/evening/forget", {})):
            status, answer = api.request(path, {"round": api.state()["round"], **body})
            assert (status, answer.get("ok")) == (200, True), answer
    names = [path for path in (windows.folder / FOLDER / "data").rglob("*") if path.is_file()]
    assert [path.name for path in names if "Jiří".encode() in path.read_bytes()] == []


def test_open_serves_its_scripts_whatever_the_registry_says(windows):
    windows.run("reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f")
    with serving(windows, "open", "--no-browser", "--data", "games") as api:
        assert api.open("/api/games").status == 200
        assert "javascript" in api.open("/static/request.js").headers["Content-Type"]


def test_ships_hours_have_their_time_zone(windows):
    windows.run(windows.pfahler, "new", "voyage", "--rules", "ship", "--timezone", "Europe/Prague")
    assert "ready to play" in windows.run(windows.pfahler, "check", r"voyage\game.toml")


# It stands in for Mosquitto, of which no Windows build is at hand, and waits on the same named event.
BROKER = """
import ctypes, os, socket, sys
kernel = ctypes.WinDLL("kernel32")
event = kernel.CreateEventW(None, False, False, f"mosq{os.getpid()}_reload")
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
print("broker running", flush=True)
while kernel.WaitForSingleObject(event, -1) == 0:
    print("Reloading config.", flush=True)
"""
HUB = """
import pathlib, sys
from hub.mqtt.broker.child import Child
child = Child([sys.executable, "broker.py", sys.argv[1]], pathlib.Path())
assert child.says(" running", 120)
child.reload()
print(child.says("Reloading config.", 120), flush=True)
input()
"""


def test_the_broker_is_told_to_reload_and_ends_with_a_killed_hub(windows):
    (windows.folder / "broker.py").write_text(BROKER)
    (windows.folder / "parent.py").write_text(HUB)
    with windows.started(windows.python, "parent.py", port := free_port()) as hub:
        assert hub.stdout.readline().strip() == b"True"
        assert answers(port)
    until(lambda: not answers(port), "the broker to end")


def test_the_launcher_passes_its_folder_on(windows):
    (windows.folder / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    folder = r"C:\Ana & Ben's (100%) games"
    (windows.folder / "it.cmd").write_bytes(
        launcher([on_windows(windows.python), "echo.py", folder], "win32").content
    )
    assert json.dumps([folder]) in windows.run("cmd", "/c", "it.cmd")
