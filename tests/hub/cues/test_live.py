"""Cues through a real broker, to real node programs."""

from nodes.simulated import SimulatedNode
from props.protocol import Topics
from tests.hub.cues.ear import Ear
from tests.hub.cues.theatre import with_cues
from tests.hubs import Api, live_hub
from tests.parts import need, until


def test_a_tap_lights_another_node_and_reaches_a_guest(tmp_path):
    need("mosquitto")
    cue = """scream = { verdict = "killed", light = { colour = "red", nodes = "landing", seconds = 300 }, \
mqtt = { topic = "wled/hall/api", payload = "ON", on_help = "OFF" } }"""
    with (
        live_hub(with_cues(tmp_path, cue), tmp_path / "data") as hub,
        Ear(hub.broker.guest_address, "wled/#") as lamp,
        SimulatedNode("glove", hub.broker.address_for("glove"), tmp_path / "glove") as glove,
        SimulatedNode("landing", hub.broker.address_for("landing"), tmp_path / "landing") as landing,
    ):
        Api(hub.url).do("start")
        until(lambda: (glove.light, landing.light) == ("hunting", "ready"))
        glove.tap("A0000001")
        lamp.hears("wled/hall/api", b"ON")
        until(lambda: "show" in landing.flashes, "the show")
        Api(hub.url).do("help", player="ben")
        lamp.hears("wled/hall/api", b"OFF")
        assert lamp.on("wled/hall/api") == [b"ON", b"OFF"]
        with Ear(hub.broker.address, "wled/#", "+/nodes/+/show") as latecomer:
            assert latecomer.retained() == {}


def test_nothing_is_published_under_the_hubs_own_prefix(tmp_path, mosquitto):
    cue = 'both = { mqtt = [{ topic = "attic/home-assistant/wand/online" }, { topic = "attics" }] }'
    game = with_cues(tmp_path, cue)
    with (
        live_hub(game, tmp_path / "data", mosquitto.address, topics=Topics("attic")) as hub,
        Ear(mosquitto.address, "attic/home-assistant/#", "attics") as ear,
    ):
        assert Api(hub.url).request("/api/cues/both/fire", {})[1]["ok"]
        ear.hears("attics", b"")
        assert len(ear.messages) == 1
        assert "cue_fault" in Api(hub.url).alerts()
