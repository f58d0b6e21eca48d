import os
import signal
import subprocess
import zipfile
from io import BytesIO

import psutil
import pytest
from werkzeug.test import Client

from hub.app.library import hosting
from props.errors import PfahlerError
from tests.hub.app.library.libraries import Editing, live_library
from tests.hubs import SMALL, TOKEN, Api, viewer
from tests.parts import PFAHLER, ROOT, free_port, until

TAG = "04112233"


def listening_at(port):
    found = psutil.Process().net_connections("tcp")
    return [it.laddr.ip for it in found if it.status == psutil.CONN_LISTEN and it.laddr.port == port]


def test_the_switch_opens_and_shuts_the_port_to_other_devices(tmp_path):
    with live_library(tmp_path) as organiser:
        network = organiser.site.hosting.network
        assert listening_at(network.port) == ["127.0.0.1"]
        for is_on, host in ((True, "0.0.0.0"), (False, "127.0.0.1")):
            organiser.do("phones", value=is_on)
            until(lambda host=host: listening_at(network.port) == [host], f"the port to be at {host}")
            until(Api(network.own_url).is_healthy, "the pages to answer")
        with pytest.raises(PfahlerError, match="already open"), live_library(tmp_path):
            pass


@pytest.mark.slow
def test_the_dashboard_and_the_file_each_get_the_others_changes(tmp_path):
    with live_library(tmp_path) as organiser:
        game, api = organiser.bring(SMALL), Api(organiser.site.hosting.network.own_url)
        assert game.status("play").text == "Not running"
        game.do("play")
        assert api.do("enrol", thing="ana", uid=TAG, replace=True)["ok"]
        game.page("players")
        assert game.document["players"]["ana"]["tags"] == [TAG]

        game.set("players.ana.tags", "")
        game.set("title", "Renamed")
        assert api.state()["title"] != "Renamed"
        game.do("play")
        game.page("players")
        assert api.state()["title"] == "Renamed"
        assert "tags" not in game.document["players"]["ana"]

        assert api.do("start")["ok"]
        assert api.get("/api/games")["games"][0]["phase"] == "running"
        assert (
            "Stop the hub first" in organiser.post("/library/do/archive", {"game": game.id}).json["message"]
        )
        game.set("title", "Half-way through a change")
        assert (
            "lacks your latest changes"
            in organiser.post("/library/do/phones", {"value": True}).json["message"]
        )
        game.do("undo")
        assert api.do("enrol", thing="ben", uid="04112244", replace=True)["ok"]

    with live_library(tmp_path) as organiser:
        game, api = Editing(organiser, game.id), Api(organiser.site.hosting.network.own_url)
        assert game.document["players"]["ben"]["tags"] == ["04112244"]
        assert api.state()["phase"] == "running"
        game.do("play", afresh=True)
        assert api.state()["phase"] == "setup"
        organiser.do("stop")
        assert api.request("/api/actions", {"do": "help"})[0] == 503
    with live_library(tmp_path) as organiser:
        assert organiser.site.hosting.hosted is None


@pytest.mark.slow
def test_with_one_token_for_all_its_link_opens_the_editor_too_while_a_game_runs(tmp_path):
    with live_library(tmp_path) as organiser:
        game, stranger = organiser.bring(SMALL), Client(organiser.site.hosting)
        game.do("play")
        player = organiser.site.hosting.hosted.addresses.token(viewer("ana"))
        for token, status in (("wrong", 401), (player, 401), (TOKEN, 200)):
            stranger.get(f"/in/{token}")
            assert stranger.get(f"/games/{game.id}/").status_code == status


@pytest.mark.slow
def test_a_round_in_play_goes_on_through_the_switch_and_a_restart(tmp_path, monkeypatch):
    # A second address of this machine stands for the network, so that nothing is announced on a real one.
    monkeypatch.setattr(hosting, "EVERY_ADDRESS", ("127.0.0.2",))
    monkeypatch.setattr("hub.app.library.network.is_loopback", lambda host: host == "127.0.0.1")
    with live_library(tmp_path) as organiser:
        network = organiser.site.hosting.network
        organiser.bring(SMALL).do("play")
        Api(network.own_url).do("start")
        organiser.do("phones", value=True)
        wide = Api(f"http://127.0.0.2:{network.port}")
        until(lambda: wide.is_healthy(), "the port to have moved")
        assert wide.state()["phase"] == "running"
    with live_library(tmp_path) as organiser:
        assert Api(f"http://127.0.0.2:{organiser.site.hosting.network.port}").state()["phase"] == "running"


def test_each_node_gets_a_bundle_with_its_own_password(organiser):
    game = organiser.bring(SMALL)
    node = next(iter(game.document["nodes"]))
    assert game.status("provision").state == "todo"
    assert "8 to 63" in game.refusal("provision", wifi="Club", password="short")
    game.do("provision", wifi="Club", password="long enough")
    assert game.status("provision").state == "done"
    with zipfile.ZipFile(BytesIO(organiser.get(f"/games/{game.id}/bundles/{node}").data)) as bundle:
        assert f"node-{node}/install.sh" in bundle.namelist()
        assert node in bundle.read(f"node-{node}/node.toml").decode()
    game.do("add", keys=["nodes"], name="Landing")
    assert game.status("provision").text == "1 to set up"
    game.folder.read().notes.put(flashed=dict.fromkeys(game.document["nodes"].keys() - {node}, "port"))
    assert game.status("provision").state == "done"


@pytest.mark.slow
def test_the_command_needs_no_game_and_keeps_a_given_token_out_of_its_output(tmp_path):
    port = free_port()
    command = [*PFAHLER, "open", "--data", str(tmp_path / "new"), "--port", str(port), "--no-browser"]
    environment = {**os.environ, "PFAHLER_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            greeting, api = process.stdout.readline(), Api(f"http://127.0.0.1:{port}")
            assert api.is_healthy()
            assert api.get("/api/games")["games"] == []
            assert Api(api.url, "wrong").request("/api/games")[0] == 401
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
        assert api.url in greeting
        assert TOKEN not in greeting + process.stdout.read()
