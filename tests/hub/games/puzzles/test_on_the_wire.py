"""A room on a real broker: nodes, relays, outputs and Home Assistant."""

import json
from contextlib import ExitStack

import pytest

from hub.app.demo import running_demo
from nodes.simulated import SimulatedNode
from props.signals import flash_show
from tests.hub.cues.ear import Ear
from tests.hubs import Api, live_hub
from tests.parts import until

SUN, MOON, STAR = "C0000001", "C0000002", "04C00000000003"
PLUG = 'plug = { from = "idols", mqtt = { topic = "plugs/fog/set", on = { state = "ON" }, off = "0" } }\n'


def retained(mosquitto, topic):
    with Ear(mosquitto.address, topic) as latecomer:
        return latecomer.retained()


@pytest.mark.slow
def test_idols_on_real_nodes_switch_relays_and_are_seen_by_the_next_round(game, tmp_path, mosquitto):
    with ExitStack() as stack:
        north, south, altar, chest = (
            stack.enter_context(SimulatedNode(node, mosquitto.address, tmp_path / node))
            for node in ("north", "south", "altar", "chest")
        )

        ear = stack.enter_context(Ear(mosquitto.address, verdicts := "pfahler/nodes/north/verdict"))

        def relays(*wanted):
            until(lambda: (altar.relay, chest.relay) == wanted, f"the relays to be {wanted}")

        with live_hub(game, tmp_path / "data", mosquitto.address) as hub:
            api = Api(hub.url)
            relays(False, True)
            api.do("start")
            until(lambda: north.light == south.light == "ready", "the start")
            north.put(SUN)
            south.hold(MOON, STAR)
            relays(True, True)
            until(lambda: north.light == "unlocked", "the pedestal to turn green")
            shows = [it["show"] for it in map(json.loads, ear.on(verdicts)) if it["code"] == "nothing"]
            assert shows == [flash_show("read")]
            api.do("help", player="team")
            relays(False, False)
            api.do("all_clear")
            relays(True, True)
            api.do("end")
            relays(True, False)
            assert api.request("/puzzles/next-team", {})[1]["ok"]
            relays(False, True)

            def still_there():
                return [
                    task["id"] for task in api.state()["reset"] if task["nodes"] and task["done"] is False
                ]

            until(lambda: len(still_there()) == 3, "the nodes to tell the new round what lies on them")
            south.hold()
            until(lambda: still_there() == ["north/off/sun"], "the list to tick itself off")
        relays(False, False)


def test_outputs_and_puzzles_are_standing_state_on_the_broker(game, tmp_path, mosquitto):
    game.write_text(game.read_text(encoding="utf-8") + PLUG, encoding="utf-8")
    with live_hub(game, tmp_path / "data", mosquitto.address) as hub, Ear(mosquitto.address, "#") as ear:
        api = Api(hub.url)
        ear.hears("pfahler/outputs/latch", b"ON")
        ear.hears("plugs/fog/set", b"0")
        api.do("start")
        ear.hears("pfahler/round/state", b"running")
        line = api.do("solve", puzzle="idols")["line"]
        ear.hears("plugs/fog/set", b'{"state": "ON"}')
        ear.hears("pfahler/puzzles/chant", b"open")
        assert retained(mosquitto, "pfahler/outputs/+")["pfahler/outputs/glow"] == b"ON"
        api.do("help", player="team")
        ear.hears("pfahler/outputs/latch", b"OFF")
        api.do("all_clear")
        api.do("undo", line=line)
        ear.hears("pfahler/puzzles/chant", b"waiting")
        ear.hears("plugs/fog/set", b"0")
        api.do("resume")
        api.do("solve", puzzle="idols")
        ear.hears("pfahler/outputs/plug", b"ON")
        api.do("edit", patch={"outputs": {"plug": None}})
        ear.hears("pfahler/outputs/plug", b"")
        ear.hears("plugs/fog/set", b"0")
        assert ear.on("pfahler/puzzles/lid") == [b"waiting"]
        assert not retained(mosquitto, "homeassistant/#")


def test_home_assistant_gets_the_room_and_forgets_what_has_left_it(game, tmp_path, mosquitto):
    gone = "homeassistant/binary_sensor/pfahler_pfahler_room/outputs_fog/config"
    with Ear(mosquitto.address, "#") as ear:
        for topic in (gone, "pfahler/outputs/fog"):
            ear._client.publish(topic, b"ON", 1, retain=True)
            ear.hears(topic, b"ON")
        with live_hub(game, tmp_path / "data", mosquitto.address, home_assistant=True):
            ear.hears(gone, b"")
            ear.hears("pfahler/round/state", b"setup")
            kept = until(
                lambda: len(found := retained(mosquitto, "homeassistant/+/+/+/config")) == 8 and found,
                "8 entities",
            )
            states = retained(mosquitto, "pfahler/#")
    configs = [json.loads(payload) for payload in kept.values()]
    assert len({config["unique_id"] for config in configs}) == 8
    assert {config["device"]["name"] for config in configs} == {"The idol room"}
    assert all(states[it["state_topic"]].decode() in it.get("options", ("ON", "OFF")) for it in configs)
    assert "pfahler/outputs/fog" not in states


@pytest.mark.slow
def test_the_demos_team_wins_twice_through_its_nodes():
    with running_demo("puzzles", port=0, token="a-token-for-the-demo", pace=100) as hub:
        api = Api(hub.url, "a-token-for-the-demo")
        for _ in range(2):
            state = until(lambda: (it := api.state())["confirmed"] and it, "the team to win", 90)
            assert state["result"] == "won"
            assert state["puzzles"]["idols"]["solved_s"] > 0
            assert not any(puzzle["by_hand"] for puzzle in state["puzzles"].values())
            assert "node:north" in {entry["sender"] for entry in api.journal()}
            api.request("/demo/again", {"round": state["round"]})
