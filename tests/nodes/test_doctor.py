"""The doctor, with someone at the bench who does as asked and says what they see."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from click.testing import CliRunner

from nodes import config
from nodes.cli import main
from nodes.doctor import Doctor
from props.errors import PfahlerError
from tests.firmware.rig import Rig
from tests.parts import free_port, until

SEEN = {"dark": (0, 0, 0), "red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}


class Builder:
    """`loose` names what is not connected. `led` turns the levels on the pins into what lights up."""

    def __init__(self, rig, loose=(), led=lambda levels: levels):
        self.rig, self.loose, self.led = rig, loose, led
        self.lines, self.relay_on_at = [], 1
        self.doctor = Doctor(self.hear, self.answer)

    def hear(self, line):
        self.lines.append(line)
        for side, chip in self.rig.chips.items():
            if f"a tag to the {side}" in line and "tag" not in self.loose:
                chip.field.bring("04A23B1A6F6180", seconds=1, after=2)
        for name, close, release in (
            ("button", "Press", "Let it go"),
            ("door_switch", "magnet", "Take it away"),
        ):
            if close in line and name not in self.loose:
                self.rig.pin(name).drive_low()
            if release in line and f"{name} shorted" not in self.loose:
                self.rig.pin(name).drive_high()

    def answer(self, question):
        if "buzzer" in question:
            return "buzzer" not in self.loose and self.rig.pin("buzzer").state > 0
        if "relay" in question:
            is_on = "relay" not in self.loose and self.rig.pin("relay").state == self.relay_on_at
            return is_on == ("clicked on" in question)
        return self.led(self.rig.led) == SEEN[question.rstrip("?").split()[-1]]

    @property
    def faults(self):
        return [line for line in self.lines if line.startswith("FAULT")]

    def check(self):
        self.doctor.check_board(self.rig.board, self.rig.wiring)
        return self.faults


@pytest.fixture
def rig():
    with Rig(readers=2, door_switch=True) as rig:
        yield rig


def examine(builder, broker, hub, node_id):
    settings = config.load(None, {"id": node_id, "broker": broker.url})
    board = nullcontext(builder.rig.board)
    with ThreadPoolExecutor() as threads:
        done = threads.submit(builder.doctor.examine, settings, lambda wiring: board)
        until(lambda: hub.beat() or done.done())
    return done.result()


def test_a_sound_node_passes_and_the_hub_hears_nothing_of_it(rig, broker, played_hub):
    builder = Builder(rig)
    assert examine(builder, broker, played_hub, "door-101"), builder.lines
    assert "ok    The near reader read 04A23B1A6F6180." in builder.lines
    assert builder.lines[-2:] == ['ok    The game has "door-101" as a door.', "All is well."]
    assert played_hub.statuses == []


def test_a_node_that_the_game_does_not_list(rig, broker, played_hub):
    builder = Builder(rig)
    assert not examine(builder, broker, played_hub, "door-110")
    assert 'no node "door-110"' in builder.faults[0]


def test_a_retained_status_is_no_hub(rig, broker, played_hub):
    played_hub.beat()
    builder = Builder(rig)
    builder.doctor.check_link(config.load(None, {"id": "wand", "broker": broker.url}).route, patience_s=1.5)
    assert len(builder.faults) == 1
    assert "ok    The hub is running." not in builder.lines


@pytest.mark.parametrize("level", [0x00, 0xFF])
def test_a_reader_that_does_not_answer_gets_its_own_wires_named(rig, level):
    rig.chips["far"].stuck_at = level
    [fault] = Builder(rig).check()
    assert f"far reader does not answer: SPI reads all {level:02X}" in fault
    assert "SDA to GPIO 7 (header pin 26), RST to GPIO 24 (header pin 18)" in fault


@pytest.mark.parametrize(
    ("loose", "words"),
    [
        ("tag", "hardware.gain_db"),
        ("buzzer", "GPIO 18 (header pin 12)"),
        ("button", "GPIO 5 (header pin 29)"),
        ("button shorted", "never opened"),
        ("door_switch", "GPIO 6 (header pin 31)"),
    ],
)
def test_a_loose_part_is_named(rig, loose, words):
    faults = Builder(rig, loose=[loose]).check()
    assert faults
    assert all(words in fault for fault in faults)


@pytest.mark.parametrize(
    ("loose", "on_at", "words"),
    [
        ([], 1, "ok    The relay switches."),
        (["relay"], 1, "FAULT Check the relay's IN to GPIO 23 (header pin 16)"),
        ([], 0, 'FAULT The relay is on when it should be off. Set hardware.relay = "active-low"'),
    ],
)
def test_a_relay_is_tried_and_left_off(loose, on_at, words):
    with Rig(relay="active-high") as rig:
        builder = Builder(rig, loose)
        builder.relay_on_at = on_at
        builder.check()
        assert (builder.lines[-1].startswith(words), rig.pin("relay").state) == (True, 0), builder.lines


@pytest.mark.parametrize(
    ("led", "words"),
    [
        (lambda levels: (levels[0], 0, levels[2]), "Check the green leg to GPIO 27 (header pin 13), through"),
        (lambda levels: levels[::-1], "may be swapped"),
        (lambda levels: tuple(1 - level for level in levels), 'hardware.led = "common-anode"'),
        (lambda levels: (0, 0, 0), 'hardware.led = "common-anode"'),
    ],
)
def test_a_miswired_led_is_named(rig, led, words):
    [fault] = Builder(rig, led=led).check()
    assert words in fault


def test_weak_wifi_and_a_sagging_supply_are_faults(rig):
    builder = Builder(rig)
    builder.doctor.check_vitals({"rssi": -60, "low_voltage": False})
    assert builder.faults == []
    builder.doctor.check_vitals({"rssi": -85, "low_voltage": True})
    assert len(builder.faults) == 2


def test_the_command_goes_on_past_a_fault_and_exits_with_1(monkeypatch):
    def no_spi(side):
        raise PfahlerError("SPI is off.")

    monkeypatch.setattr("firmware.pi.open_spi", no_spi)
    result = CliRunner().invoke(main, ["doctor", "--broker", f"127.0.0.1:{free_port()}"])
    assert result.exit_code == 1
    assert "FAULT SPI is off." in result.output
    assert "FAULT No broker listens" in result.output
