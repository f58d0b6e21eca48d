import os
import re
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager

import psutil
import pytest

from hub.app import demo as running
from hub.app.demo import running_demo
from hub.demo.director import Director
from hub.demo.stage import Stage
from hub.games.psychostalker.demo import GOOD_STORY, SHOW, Chasers, audition
from hub.rounds import begin_round
from hub.rules import new_game
from tests.hub.games.psychostalker.sample import SAMPLE
from tests.hubs import TOKEN, Api, DeskHub
from tests.parts import PFAHLER, free_port, until

pytestmark = pytest.mark.slow

QUICK = 100


@contextmanager
def demo(caplog, pace=QUICK, rules="psychostalker"):
    with running_demo(rules, 0, TOKEN, pace) as hub:
        yield hub, Api(hub.url)
    assert not [record for record in caplog.records if record.exc_info]


def finished(api):
    until(lambda: api.state()["confirmed"], "the players to finish", 200)
    return api.journal()


def moves_on(hub, lines=10):
    line = hub.referee.last_line
    until(lambda: hub.referee.last_line > line + lines, "the players to go on")


@pytest.mark.parametrize("round_", range(1, 7))
def test_the_first_door_opens_in_20_s_and_a_good_story_ends_in_three_minutes(round_, tmp_path):
    """On a clock that moves only as the players ask."""
    game = tmp_path / "game.toml"
    game.write_text(SHOW.again(round_ - 1) if round_ > 1 else SHOW.game_text(), encoding="utf-8")
    with DeskHub(game, tmp_path / "data") as chase:
        chase.do("start")
        players = Chasers(Stage(chase.referee, {}, threading.Event()), round_)
        while chase.referee.snapshot().phase == "running" and chase.referee.clock.now() < 170:
            chase.wait(players.play())
        times = {
            code: [entry.t for entry in chase.referee.journal.latest(100, code=code)]
            for code in ("unlocked", *GOOD_STORY)
        }
    assert min(times["unlocked"]) < 15
    assert all(len(times[code]) >= least for code, least in GOOD_STORY.items())


def test_through_nodes_and_a_broker_they_play_the_game_that_they_rehearsed(caplog):
    rehearsed = new_game(SAMPLE.game)
    rehearsed.decide(0, {"do": "start"})
    _, story = audition(rehearsed, 1)
    with demo(caplog) as (_, api):
        journal, state = finished(api), api.state()
    played = [entry["message"] for entry in journal[1:] if entry["code"] not in ("who", "safe", "confirmed")]
    assert played == [beat.verdict.message for beat in story.beats]
    tapped = {entry["code"] for entry in journal if entry["sender"].startswith("node:")}
    assert tapped >= {"unlocked", "passed", "escaped", "killed", "taken", "stalker_slain"}
    assert state["winner"] == "victims"
    assert not state["alerts"]


def test_they_cope_with_a_visitor_who_meddles(caplog):
    with demo(caplog, pace=10) as (hub, api):
        moves_on(hub, 20)
        api.do("pause")
        api.do(
            "edit", patch={"props": {"flask": None}, "doors": {"door-203": None}, "nodes": {"door-203": None}}
        )
        api.do("undo", line=5)
        api.do("resume")
        moves_on(hub)
        kill = api.do("kill", player="ana")
        api.do("quit", player="ben")
        api.do("join", player="fay")
        moves_on(hub, 20)
        api.do("undo", line=kill["line"])
        moves_on(hub, 20)
        until(lambda: "player:fay" in {entry["sender"] for entry in api.journal()}, "the newcomer to play")


def test_a_round_that_the_visitor_makes_is_theirs_to_start(caplog):
    with demo(caplog, pace=10) as (hub, api):
        moves_on(hub)
        begin_round(hub.referee, hub.rounds, SAMPLE)
        until(lambda: {led.glow.name for led in hub.parts[Director].leds.values()} == {"idle"})
        assert "Press Start" in api.open("/").read().decode()
        assert api.do("start")["line"] == 1
        moves_on(hub, 20)
        assert all(entry["ok"] for entry in api.journal()[:20])


def test_with_no_mosquitto_and_the_usual_ports_busy(caplog, monkeypatch):
    monkeypatch.setattr("hub.mqtt.broker.programs.find_mosquitto", lambda: None)
    with socket.create_server(("127.0.0.1", 0)) as holder:
        busy = holder.getsockname()[1]
        monkeypatch.setattr(running, "HTTP_PORT", busy)
        monkeypatch.setattr(running, "PORTS", {"mqtt": busy})
        with running_demo(token=TOKEN, pace=QUICK) as hub:
            assert hub.broker.name == "amqtt"
            assert "stalker_slain" in {entry["code"] for entry in finished(Api(hub.url))}
    assert "closed the connection" not in caplog.text


def test_ships_passengers_play_in_the_same_frame(caplog):
    with demo(caplog, rules="ship") as (hub, api):
        moves_on(hub, 20)
        assert any(entry["sender"].startswith("node:") for entry in api.journal())
        assert "Take over" in api.open("/").read().decode()


@pytest.mark.parametrize(("how", "token"), [(signal.SIGINT, ""), (signal.SIGTERM, TOKEN)])
def test_the_command_opens_a_browser_signed_in_and_leaves_nothing_behind(how, token, tmp_path):
    temporary, opened, browser = tmp_path / "temporary", tmp_path / "opened", tmp_path / "browser"
    temporary.mkdir()
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o755)
    env = os.environ | {"TMPDIR": str(temporary), "BROWSER": str(browser), "PFAHLER_TOKEN": token}
    command = [*PFAHLER, "demo", "--port", str(free_port()), "--pace", "10"]
    with psutil.Popen(
        command, env=env, cwd=temporary, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            link = until(lambda: opened.exists() and opened.read_text(), "the browser", 90)
            api = Api(*re.fullmatch(r"(.*)/in/(.*)", link).groups())
            until(lambda: "unlocked" in {entry["code"] for entry in api.journal()}, "the first door", 90)
            children = process.children(recursive=True)
        finally:
            process.send_signal(how)
        printed, complaints = process.communicate(timeout=30)
    assert (process.returncode, complaints) == (0, b"")
    assert api.token == token or link in printed.decode()
    assert TOKEN not in printed.decode()
    assert children
    assert not [child for child in children if child.is_running()]
    assert not list(temporary.iterdir())
