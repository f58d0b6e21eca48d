import json

import pytest
from jinja2 import Template

from props.protocol import Topics, encode
from tests.hub.cues.ear import Ear
from tests.hubs import SHIP, SMALL, Api, live_hub
from tests.parts import need, until

CONFIGS = "homeassistant/device/+/config"
DOOR = "homeassistant/device/door-101/config"
LANDING = "homeassistant/device/landing/config"
REPORT = "pfahler/nodes/door-101/report"
KEY, BADGE = "000B1234", "A0000001"


def config_of(ear, topic):
    return json.loads(until(lambda: ear.on(topic), topic)[-1])


def component(config, **wanted):
    [found] = [each for each in config["components"].values() if wanted.items() <= each.items()]
    return found


def tap(ear, seq, uid, **more):
    ear.say(REPORT, payload=encode({"boot": "b", "seq": seq, "type": "tap", "uid": uid, **more}))


@pytest.fixture
def house(tmp_path, mosquitto):
    with (
        live_hub(SMALL, tmp_path, mosquitto.address, home_assistant=True) as hub,
        Ear(mosquitto.address, "#") as ear,
    ):
        until(lambda: sum(m.topic.endswith("/config") for m in ear.messages) >= 9, "every config")
        yield Api(hub.url), ear


def test_each_node_is_a_device_and_only_a_door_has_a_lock(house, mosquitto):
    with Ear(mosquitto.address, CONFIGS) as latecomer:
        configs = {topic.split("/")[2]: json.loads(kept) for topic, kept in latecomer.retained().items()}
    assert configs.keys() == house[0].state()["nodes"].keys()
    for node, config in configs.items():
        assert config["origin"]["name"] == "Pfahler"
        kinds = {(each["platform"], each.get("device_class")) for each in config["components"].values()}
        lock = {("binary_sensor", "lock")} if node.startswith(("door", "exit")) else set()
        assert kinds == {("binary_sensor", "connectivity"), ("event", None)} | lock
    unique = [each["unique_id"] for config in configs.values() for each in config["components"].values()]
    unique += [name for config in configs.values() for name in config["device"]["identifiers"]]
    assert len(set(unique)) == len(unique)


def test_the_lock_is_on_when_unlocked_and_follows_an_undo(house):
    api, ear = house
    lock = component(config_of(ear, DOOR), device_class="lock")["state_topic"]
    ear.hears(lock, b"OFF")
    api.do("start")
    line = api.do("attach", prop="key-bronze", door="door-101")["line"]
    ear.hears(lock, b"ON")
    api.do("undo", line=line)
    ear.hears(lock, b"OFF")


def test_connectivity_follows_the_node(house):
    _, ear = house
    online = component(config_of(ear, DOOR), device_class="connectivity")["state_topic"]
    for is_online, state in ((True, b"ON"), (False, b"OFF")):
        ear.say("pfahler/nodes/door-101/status", payload=encode({"online": is_online, "boot": "b"}))
        ear.hears(online, state)


def test_a_verdict_is_one_event_that_is_never_kept_or_sent_again(house, mosquitto):
    api, ear = house
    event = component(config_of(ear, DOOR), platform="event")
    api.do("start")
    tap(ear, 1, BADGE, at_ms=100_000, sent_ms=100_000)
    tap(ear, 1, BADGE, at_ms=100_000, sent_ms=100_000)
    until(lambda: len(ear.on("pfahler/nodes/door-101/verdict")) == 2)
    ear.say("homeassistant/status", payload=b"online")
    api.do("undo", line=2)
    tap(ear, 2, KEY)
    until(lambda: len(ear.on(event["state_topic"])) >= 2)
    told = [json.loads(payload) for payload in ear.on(event["state_topic"])]
    assert [(each["event_type"], each["ok"]) for each in told] == [("locked", False), ("unlocked", True)]
    assert {"locked", "unlocked"} <= set(event["event_types"])
    with Ear(mosquitto.address, event["state_topic"]) as latecomer:
        assert latecomer.retained() == {}


def test_a_late_tap_is_no_event(tmp_path, mosquitto):
    with (
        live_hub(SMALL, tmp_path, mosquitto.address, home_assistant=True) as hub,
        Ear(mosquitto.address, "#") as ear,
    ):
        topic = component(config_of(ear, DOOR), platform="event")["state_topic"]
        hub.referee.learn_time(100)
        tap(ear, 1, BADGE, at_ms=1000, sent_ms=31_000)
        tap(ear, 2, BADGE)
        assert [json.loads(payload)["line"] for payload in until(lambda: ear.on(topic))] == [2]


def test_all_is_told_again_when_home_assistant_comes_online(house):
    _, ear = house
    ear.say("homeassistant/status", payload=b"offline")
    ear.say("homeassistant/status", payload=b"online")
    until(lambda: len(ear.on(DOOR)) == 2, "the config, again")


def test_all_is_told_again_to_a_broker_that_has_forgotten(house, mosquitto):
    mosquitto.restart()
    with Ear(mosquitto.address, "#") as ear:
        ear.hears(component(config_of(ear, DOOR), device_class="lock")["state_topic"], b"OFF")


def test_availability_follows_the_hub(tmp_path, mosquitto):
    with Ear(mosquitto.address, "#") as ear:

        def availability():
            heard = ear.on(config["availability_topic"])
            return heard and Template(config["availability_template"]).render(
                value_json=json.loads(heard[-1])
            )

        with live_hub(SHIP, tmp_path, mosquitto.address, home_assistant=True) as hub:
            config = config_of(ear, f"homeassistant/device/{next(iter(hub.referee.game.setup.nodes))}/config")
            until(lambda: availability() == "online")
        until(lambda: availability() == "offline")


def test_a_node_that_leaves_the_game_is_removed(house, mosquitto):
    api, ear = house
    api.do("edit", patch={"nodes": {"landing": None}})
    ear.hears("pfahler/home-assistant/landing/online", b"")
    with Ear(mosquitto.address, CONFIGS, "pfahler/home-assistant/#") as latecomer:
        kept = latecomer.retained()
    assert DOOR in kept
    assert not [topic for topic in kept if "landing" in topic]


def test_a_node_that_left_while_no_hub_ran_is_removed_and_other_devices_stay(tmp_path, mosquitto):
    fewer = tmp_path / "fewer.toml"
    fewer.write_text(SMALL.read_text().replace("\nlanding =", "\n# landing ="))
    theirs = ["homeassistant/device/attic_1_landing/config", "homeassistant/device/toaster/config"]
    with Ear(mosquitto.address, CONFIGS) as ear:
        ear.say(theirs[1], payload=b"not even JSON", retain=True)
        for data, topics, topic in (("a", Topics("attic/1"), theirs[0]), ("b", Topics(), LANDING)):
            with live_hub(SMALL, tmp_path / data, mosquitto.address, home_assistant=True, topics=topics):
                config_of(ear, topic)
        with live_hub(fewer, tmp_path / "c", mosquitto.address, home_assistant=True):
            ear.hears(LANDING, b"")
    with Ear(mosquitto.address, CONFIGS) as latecomer:
        assert latecomer.retained().keys() >= {DOOR, *theirs}


def test_the_guests_login_reads_every_topic_that_a_config_names(tmp_path):
    need("mosquitto")
    with live_hub(SMALL, tmp_path, home_assistant=True) as hub, Ear(hub.broker.guest_address, "#") as guest:
        config = config_of(guest, DOOR)
        Api(hub.url).do("tap", node="door-101", tag="ana")
        for topic in (
            config["availability_topic"],
            *(c["state_topic"] for c in config["components"].values()),
        ):
            until(lambda topic=topic: guest.on(topic), topic)
        guest.say("homeassistant/status", payload=b"online")
        until(lambda: len(guest.on(DOOR)) == 2, "the config, again")


def test_without_the_flag_nothing_is_told(tmp_path, mosquitto):
    with Ear(mosquitto.address, "#") as ear, live_hub(SMALL, tmp_path, mosquitto.address):
        tap(ear, 1, BADGE)
        until(lambda: ear.on("pfahler/nodes/door-101/verdict"))
        assert not [message.topic for message in ear.messages if "assistant" in message.topic]
