from types import SimpleNamespace

import pytest
from gpiozero import OutputDevice

from firmware import pi
from firmware.senses import Contact, Press, Tap
from firmware.wiring import DEFAULT_PINS, HEADER, Wiring
from props.errors import PfahlerError
from props.signals import FLASHES, LIGHTS, Show
from tests.firmware.rig import Rig


def test_each_reader_has_its_side():
    with Rig(readers=2) as rig:
        rig.chips["far"].field.bring("A0000001")
        rig.field.bring("A0000002", after=0.2)
        assert rig.run(0.5) == [Tap("A0000001", "far"), Tap("A0000002", "near")]


def test_a_bouncing_button_is_one_press(rig):
    sensed = []
    for _ in range(3):
        rig.pin("button").drive_low()
        sensed += rig.run(0.005)
        rig.pin("button").drive_high()
        sensed += rig.run(0.005)
    rig.pin("button").drive_low()
    sensed += rig.run(1)
    rig.pin("button").drive_high()
    assert sensed + rig.run(1) == [Press()]


def test_a_door_tells_how_it_stands_and_a_rattle_is_nothing():
    with Rig(door_switch=True) as rig:
        switch = rig.pin("door_switch")
        switch.drive_low()
        assert rig.run(0.5) == [Contact(open=False)]
        switch.drive_high()
        assert rig.run(0.1) == []
        switch.drive_low()
        assert rig.run(0.5) == []
        switch.drive_high()
        assert rig.run(0.5) == [Contact(open=True)]


@pytest.mark.parametrize(
    ("led", "dark", "green"),
    [("common-cathode", (0, 0, 0), (0, 1, 0)), ("common-anode", (1, 1, 1), (1, 0, 1))],
)
def test_the_led_has_either_polarity(led, dark, green):
    with Rig(led=led) as rig:
        assert rig.led == dark
        rig.board.beacon.play(LIGHTS["unlocked"], 0)
        assert rig.led == green


def test_a_show_is_played_to_the_millisecond(rig):
    show = Show("#ff0000", (100, 50), ((440, 70), (0, 30), (880, 250)), repeat=2)
    buzzer, elapsed, moments = rig.pin("buzzer"), 0, []
    while elapsed <= show.seconds:
        wait = rig.board.beacon.play(show, elapsed)
        moments.append((round(elapsed * 1000), rig.led[0], buzzer.frequency if buzzer.state else 0))
        elapsed += wait
    assert moments == [
        (0, 1, 440),
        (70, 1, 0),
        (100, 0, 880),
        (150, 1, 880),
        (250, 0, 880),
        (300, 0, 880),
        (350, 0, 0),
    ]


def test_an_active_buzzer_is_only_switched():
    with Rig(buzzer="active") as rig:
        rig.board.beacon.play(FLASHES["yes"], 0)
        assert (rig.pin("buzzer").state, rig.pin("buzzer").frequency) == (1, None)


def test_a_bare_reader_claims_only_its_reset_pin():
    with Rig(led="none", buzzer="none", button=False) as rig:
        rig.board.beacon.play(FLASHES["yes"], 0)
        rig.field.bring("A0000001")
        assert rig.taps(0.2) == ["A0000001"]
        assert [pin.name for pin in rig.pins.pins] == ["GPIO25"]


def test_a_pin_that_is_held_is_named():
    rig = Rig()
    with (
        OutputDevice(18, pin_factory=rig.pins),
        pytest.raises(PfahlerError, match=r"GPIO 18 \(header pin 12\)"),
        rig,
    ):
        pass


def test_the_header_is_as_gpiozero_knows_it(rig):
    pins = rig.pins.board_info.headers["J8"].pins
    assert [pins[place].name for place in HEADER] == [f"GPIO{bcm}" for bcm in range(28)]


@pytest.mark.parametrize(
    ("pins", "fault"),
    [
        ({"near_reset": 15}, "pins.near_reset: GPIO 15 is taken by the serial port (UART)"),
        ({"red": 10}, "pins.red: GPIO 10 is taken by SPI"),
        ({"red": 18}, "pins.red: GPIO 18 is taken by pins.buzzer. GPIO 4 (header pin 7) is free."),
        ({"button": 29}, "pins.button: there is no GPIO 29"),
        ({"button": -1}, "pins.button: there is no GPIO -1"),
    ],
)
def test_the_pin_plan_is_checked(pins, fault):
    [found] = Wiring(pins=DEFAULT_PINS | pins).faults()
    assert found.startswith(fault)


def test_the_pin_of_a_part_that_is_not_fitted_is_free():
    assert not list(Wiring(pins=DEFAULT_PINS | {"red": 24}).faults())
    assert not list(Wiring(readers=2, door_switch=True).faults())


def test_vitals_come_from_the_kernel(tmp_path):
    assert pi.vitals(tmp_path) == {}
    for name, text in {
        "proc/net/wireless": "Inter-| sta-|   Quality\n face | tus | link level noise\n"
        " wlan0: 0000   43.  -67.  -256        0      0      0     12      0        0\n",
        "sys/class/hwmon/hwmon0/name": "cpu_thermal\n",
        "sys/class/hwmon/hwmon1/name": "rpi_volt\n",
        "sys/class/hwmon/hwmon1/in0_lcrit_alarm": "1\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert pi.vitals(tmp_path) == {"rssi": -67, "low_voltage": True}


def test_no_pwm_runs_for_a_silent_buzzer_or_a_leg_that_is_fully_on_or_off(rig):
    def frequencies():
        return [rig.pin(name).frequency for name in ("red", "green", "blue", "buzzer")]

    assert frequencies() == [None] * 4
    rig.board.beacon.play(FLASHES["who"], 0)
    assert frequencies() == [None, 100, None, 1319]
    rig.board.beacon.play(FLASHES["who"], 60)
    assert (frequencies(), rig.led, rig.pin("buzzer").state) == ([None] * 4, (0, 0, 0), 0)


@pytest.mark.parametrize(("relay", "off"), [("active-high", 0), ("active-low", 1)])
def test_the_relay_starts_off_and_ends_off(relay, off):
    with Rig(relay=relay) as rig:
        pin = rig.pin("relay")
        assert pin.state == off
        levels = []
        pin.wire = levels.append
        rig.board.relay(True)
    assert levels[:2] == [not off, off]


@pytest.mark.parametrize(
    ("labels", "found"),
    [
        ({11: "gpio-brcmstb@107d508500", 12: None, 15: "pinctrl-rp1"}, 15),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "another-board"}, None),
    ],
)
def test_the_gpio_chip_is_found_by_its_label(tmp_path, labels, found):
    opened = set()

    def gpiochip_open(number):
        if labels[number] is None:
            raise LookupError("can not open gpiochip")
        opened.add(number)
        return number

    lgpio = SimpleNamespace(
        error=LookupError,
        gpiochip_open=gpiochip_open,
        gpiochip_close=opened.remove,
        gpio_get_chip_info=lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]],
    )
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    assert (pi.header_chip(lgpio, tmp_path), opened) == (found, set())
