from pathlib import Path

import pytest

from nodes.config import load
from props.broker import BrokerAddress
from props.errors import InvalidInputError

FULL = """\
node_format = 1
id = "door-101"
broker = "mqtts://hub.example:8884"
password = "s3/cret"
prefix = "campus/night"
ca_file = "ca.pem"
data = "state"

[hardware]
readers = 2
gain_db = 48
led = "common-anode"
buzzer = "active"
door_switch = true

[pins]
red = 16
"""


@pytest.fixture
def read(tmp_path):
    def read(content, **flags):
        path = tmp_path / "node.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path, flags)

    return read


def test_every_setting_is_read(read, tmp_path):
    config = read(FULL)
    assert config.route.find(0) == BrokerAddress(
        "hub.example", 8884, "door-101", "s3/cret", True, tmp_path / "ca.pem"
    )
    assert (config.topics.prefix, config.data) == ("campus/night", tmp_path / "state")
    assert (config.wiring.sides, config.wiring.gain_db, config.wiring.led) == (
        ("near", "far"),
        48,
        "common-anode",
    )
    assert (config.wiring.pins["red"], config.wiring.pins["green"]) == (16, 27)


@pytest.mark.parametrize(
    "saved",
    [
        FULL.encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.replace("\n", "\r\n"),
        FULL.replace("common-anode", "Common Anode").replace("door-101", "DOOR-101"),
        FULL.replace("door_switch", "Door-Switch").replace("[pins]", "[Pins]"),
    ],
)
def test_a_file_reads_however_it_was_saved(read, saved):
    assert read(saved) == read(FULL)


def test_flags_win_over_the_file(read):
    config = read(FULL, id="wand", broker="mqtt://me:mine@other", data="here", prefix=None)
    address = config.route.find(0)
    assert (config.id, config.data, config.topics.prefix) == ("wand", Path("here"), "campus/night")
    assert (address.host, address.user, address.password) == ("other", "me", "mine")


def test_each_node_has_a_folder_of_its_own_unless_systemd_names_one(monkeypatch):
    monkeypatch.delenv("STATE_DIRECTORY", raising=False)
    assert load(None, {"id": "wand"}).data != load(None, {"id": "glove"}).data
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/pfahler-node")
    assert load(None, {"id": "wand"}).data == Path("/var/lib/pfahler-node")


def test_all_faults_come_at_once_with_their_places(read):
    with pytest.raises(InvalidInputError) as raised:
        read(
            'id = "door/101"\nbrokr = "x"\npassword = 1234\nreaders = 2\n'
            '[hardware]\ngain_db = 40\nreaders = true\nbutton = "yes"\n[pins]\nred = 14\n'
        )
    assert [problem.split("node.toml: ")[1] for problem in raised.value.problems] == [
        'brokr: there is no such key here. Did you mean "broker"?',
        "password: this must be text in quotes.",
        "readers: there is no such key here. Move it under [hardware].",
        'hardware.gain_db: "40" is not possible. Use one of: 18, 23, 33, 38, 43, 48.',
        'hardware.readers: "true" is not possible. Use one of: 0, 1, 2.',
        "hardware.button: this must be true or false.",
        "pins.red: GPIO 14 is taken by the serial port (UART). GPIO 4 (header pin 7) is free.",
        'id: "door/101" is no node id. Use up to 64 letters, digits and hyphens.',
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "has no id"),
        ("id = door-101", "line 1"),
        ("id = " + "[" * 5000, "not TOML"),
        ("#" * 200_000, "over the limit"),
        ('id = "a"\nnode_format = 2', "node_format"),
        ('id = "a"\nbroker = "http://hub"', "broker: "),
        ('id = "a"\nprefix = "a/#"', "prefix: "),
        ('id = "a"\n[pins]\n' + "".join(f"{name} = 9\n" for name in ("red", "green", "blue")), "pins.blue"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused(read, content, words):
    with pytest.raises(InvalidInputError, match=words):
        read(content)
