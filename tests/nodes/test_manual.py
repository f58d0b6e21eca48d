"""The pages on nodes say what the code does."""

import json
import re
import runpy

from firmware.micro.plans import PINS
from firmware.wiring import Wiring
from hub.app.provision.hardware import CHOICES
from nodes import config
from props.signals import FLASHES, LIGHTS, Show
from tests.parts import ROOT

NODES, MQTT = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("nodes.md", "mqtt.md"))


def test_the_pictures_and_tables_follow_the_pin_plan():
    script, before = runpy.run_path(ROOT / "docs/pictures/wiring.py"), None
    for kind, (title, wiring) in script["KINDS"].items():
        drawn = (ROOT / f"docs/pictures/{kind}.svg").read_text(encoding="utf-8")
        assert drawn == script["picture"](title, wiring), "run docs/pictures/wiring.py"
        assert script["table"](wiring, before) in NODES
        before = wiring


def test_the_boards_pictures_and_table_follow_their_pin_plans():
    script = runpy.run_path(ROOT / "docs/pictures/boards.py")
    for kind, board in script["BOARDS"].items():
        drawn = (ROOT / f"docs/pictures/{kind}.svg").read_text(encoding="utf-8")
        assert drawn == script["picture"](kind), "run docs/pictures/boards.py"
        pins = [board.gpio.format(number) for number in PINS[kind].values()]
        assert sorted(pins) == sorted(set(pins) & {*board.left.split(), *board.right.split()})
    assert script["table"]() in (ROOT / "docs/boards.md").read_text(encoding="utf-8")


def test_the_hub_offers_the_choices_that_a_node_takes():
    assert {key: set(each) for key, each in CHOICES.items()} == {
        key: set(config.HARDWARE[key]) for key in CHOICES
    }


def test_every_signal_and_setting_is_named():
    names = [*LIGHTS, *FLASHES, *config.TOP.keys() - {"hardware", "pins"}]
    names += [f"hardware.{key}" for key in config.HARDWARE]
    assert [name for name in names if f"`{name}`" not in NODES] == []


def test_the_sample_settings_are_the_defaults(tmp_path):
    (tmp_path / "node.toml").write_text(re.search(r"```toml\n(.*?)```", NODES, re.S)[1])
    assert config.load(tmp_path / "node.toml").wiring == Wiring()


def test_the_sample_shows_are_the_real_ones():
    samples = [json.loads(block) for block in re.findall(r"```json\n(.*?)```", MQTT, re.S)]
    shown = {
        each.get("light") or each["flash"]: Show.parse(each["show"]) for each in samples if "show" in each
    }
    assert shown == {"locked": LIGHTS["locked"], "yes": FLASHES["yes"]}
