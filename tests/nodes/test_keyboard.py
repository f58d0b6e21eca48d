import os

import pytest

from firmware.senses import ReaderHealth, Tap
from nodes.keyboard import EVENT, KeyboardReader
from props.errors import InvalidInputError
from props.uid import from_keyboard
from tests.parts import until

CODES = {"0": 11, "\n": 28, **{str(digit): digit + 1 for digit in range(1, 10)}}


@pytest.mark.parametrize(
    ("typed", "spelling", "uid"),
    [
        ("1426522848", "usb", "E0020755"),
        (" 0000000255\r\n", "usb", "FF000000"),
        ("3758229333", "decimal", "E0020755"),
        (str(0x80616F1A3BA204), "usb", "04A23B1A6F6180"),
        ("e0020755", "hex", "E0020755"),
        ("12345678", "hex", "12345678"),
    ],
)
def test_what_a_reader_types_is_the_uid_that_an_rc522_reads(typed, spelling, uid):
    assert from_keyboard(typed, spelling) == uid


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        ("142652284", "usb"),
        ("E0020755", "usb"),
        ("9" * 30, "decimal"),
        ("²", "decimal"),
        ("", "usb"),
        ("1", "octal"),
    ],
)
def test_a_line_that_is_cut_short_or_in_another_format_is_no_tap(typed, spelling):
    with pytest.raises(InvalidInputError):
        from_keyboard(typed, spelling)


def test_a_reader_on_a_pi_taps_and_is_missed_while_it_is_unplugged(tmp_path, monkeypatch):
    monkeypatch.setattr("nodes.keyboard.LOOK_EVERY_S", 0.01)
    sensed, device = [], tmp_path / "usb-reader-event-kbd"
    with KeyboardReader("usb", sensed.append, True, tmp_path):
        until(lambda: sensed)
        os.mkfifo(tmp_path / "new")
        line = os.open(tmp_path / "new", os.O_RDWR)
        (tmp_path / "new").rename(device)
        for key in "12\n1426522848\n":
            # The key goes down, repeats and comes up, and each is followed by a report of another type.
            os.write(
                line,
                b"".join(
                    EVENT.pack(0, 0, 1, CODES[key], how) + EVENT.pack(0, 0, 0, 0, 0) for how in (1, 2, 0)
                ),
            )
        until(lambda: len(sensed) == 3)
        device.unlink()
        os.close(line)
        until(lambda: len(sensed) == 4)
    assert sensed == [ReaderHealth(ok=False), ReaderHealth(), Tap("E0020755"), ReaderHealth(ok=False)]
