import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware.model.chip import RF_CONFIG
from firmware.senses import ReaderHealth, Tap
from tests.firmware.rig import Rig
from tests.parts import ROOT

KEY, BADGE = "04A23B1A6F6180", "A0000001"


@pytest.mark.parametrize(
    "uids",
    [
        ["ED0BA996", "EDBA0996", "00123456"],
        ["0419EEB2757181", "0419EE00000001"],
        ["0102030405060708090A", "0102030405060708090B"],
        # A first byte that looks like the cascade tag, and bytes that look like a dead bus.
        ["88041234", "00000000", "FFFFFFFF"],
    ],
)
def test_every_uid_is_read_whole(rig, uids):
    for turn, uid in enumerate(uids):
        rig.field.bring(uid, seconds=0.05, after=turn * 0.1)
    assert rig.taps(0.5) == uids


def test_a_resting_tag_answers_every_poll(rig):
    rig.field.bring(KEY)
    rig.run(0.02)
    inventory = rig.board.readers[0]._inventory
    assert [inventory.take() for _ in range(100)] == [[bytes.fromhex(KEY)]] * 100


def test_a_tag_that_rests_for_30_s_and_misses_every_17th_poll_is_one_tap(rig):
    rig.field.bring(KEY, seconds=30, deaf_every=17)
    assert rig.taps(31) == [KEY]


@pytest.mark.parametrize(("gap", "taps"), [(0.2, 1), (0.35, 2)])
def test_only_a_real_gap_starts_a_new_tap(rig, gap, taps):
    rig.field.bring(KEY, seconds=0.1)
    rig.field.bring(KEY, seconds=0.1, after=0.1 + gap)
    assert rig.taps(1) == [KEY] * taps


def test_a_busy_processor_and_one_miss_make_no_second_tap(rig):
    rig.field.bring(KEY, deaf_every=2)
    assert rig.taps(0.05) == [KEY]
    for _ in range(4):
        rig.clock.sleep(1)
        assert list(rig.board.poll()) == []


def test_an_empty_poll_takes_at_most_30_transfers(rig):
    for _ in range(200):
        before = rig.chip.transfers
        assert list(rig.board.poll()) == []
        assert 0 < rig.chip.transfers - before <= 30


@pytest.mark.parametrize("readers", [1, 2])
def test_a_tag_that_brushes_past_for_30_ms_is_caught(readers):
    dice = random.Random(1)
    with Rig(readers=readers) as rig:
        rig.run(0.1)
        for _ in range(100):
            rig.field.bring(KEY, seconds=0.03, after=dice.uniform(0, 0.02))
            assert rig.taps(0.35) == [KEY]


def test_a_tag_that_leaves_in_mid_read_is_never_read_wrong(rig):
    read = []
    for step in range(80):
        rig.field.bring("0102030405060708090A", seconds=0.005 + step * 0.0003)
        read += rig.taps(0.3)
    assert set(read) == {"0102030405060708090A"}
    assert len(read) < 80


def test_a_key_beside_a_resting_badge_is_read_and_neither_twice(rig):
    badge = rig.field.bring(BADGE)
    assert rig.taps(0.5) == [BADGE]
    rig.field.bring(KEY)
    assert rig.taps(1) == [KEY]
    rig.field.remove(badge)
    assert rig.taps(1) == []


# Few values for each byte, so that the tags agree far into their UIDs. 88 may not begin a last level.
alike = st.sampled_from([0x00, 0x01, 0x04, 0x80, 0xFF])
uids = st.sampled_from([4, 7, 10]).flatmap(lambda size: st.lists(alike, min_size=size, max_size=size))


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sets(uids.map(lambda uid: bytes(uid).hex().upper()), min_size=2, max_size=4))
def test_each_tag_of_a_handful_is_one_tap(handful):
    with Rig() as rig:
        for uid in sorted(handful):
            rig.field.bring(uid)
        assert sorted(rig.taps(0.6)) == sorted(handful)


@pytest.mark.parametrize("bit", range(32))
def test_two_tags_that_differ_in_one_bit_are_told_apart(rig, bit):
    pair = ["5A5A5A5A", f"{0x5A5A5A5A ^ 1 << bit:08X}"]
    for uid in pair:
        rig.field.bring(uid)
    assert sorted(rig.taps(0.1)) == sorted(pair)


BREAKAGES = {
    "brown-out": lambda chip: chip.brown_out(),
    "hang": lambda chip: setattr(chip, "hung", True),
    "antenna off": lambda chip: chip.xfer2([0x14 << 1, 0x80]),
    "modulation off": lambda chip: chip.xfer2([0x15 << 1, 0x00]),
    "timer changed": lambda chip: chip.xfer2([0x2B << 1, 0x01]),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_reader_recovers_within_2_s_and_a_resting_tag_stays_one_tap(rig, breakage):
    tag = rig.field.bring(KEY)
    assert rig.taps(0.1) == [KEY]
    BREAKAGES[breakage](rig.chip)
    assert rig.run(2) == [ReaderHealth(ok=True, resets=1)]
    rig.field.remove(tag)
    rig.field.bring(BADGE)
    assert rig.taps(0.05) == [BADGE]


@pytest.mark.parametrize("level", [0x00, 0xFF])
def test_a_loose_wire_shows_as_a_fault_until_it_is_back(rig, level):
    rig.chip.stuck_at = level
    assert rig.run(2) == [ReaderHealth(ok=False)]
    assert rig.run(10) == []
    rig.chip.stuck_at = None
    rig.field.bring(KEY)
    assert rig.run(2) == [Tap(KEY), ReaderHealth(ok=True, resets=1)]


def test_an_error_on_the_bus_is_a_fault_and_no_crash(rig):
    def unplugged(data):
        raise OSError(5, "Input/output error")

    rig.chip.xfer2 = unplugged
    assert rig.run(2) == [ReaderHealth(ok=False)]


def test_a_dead_far_reader_does_not_blind_the_near_one():
    with Rig(readers=2) as rig:
        rig.chips["far"].stuck_at = 0x00
        rig.run(0.1)
        for _ in range(20):
            rig.field.bring(KEY, seconds=0.03)
            assert rig.taps(0.33) == [KEY]
        assert not rig.board.health.ok


@pytest.mark.parametrize("version", [0x91, 0x88, 0xB2, 0x12])
def test_clones_work(version):
    with Rig(version=version) as rig:
        rig.field.bring(KEY)
        assert rig.run(1) == [Tap(KEY)]


def test_the_gain_is_set_again_after_a_reset():
    with Rig(gain_db=48) as rig:
        rig.run(0.1)
        rig.chip.brown_out()
        rig.run(1)
        assert rig.chip.registers[RF_CONFIG] == 0x70


def test_the_real_rpi_gpio_is_never_loaded():
    script = "import sys, firmware.gpio, firmware.stock; print([m for m in sys.modules if 'RPi' in m])"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[]\n"


@pytest.mark.parametrize("start_ms", [0.05, 0.12, 0.2, 0.3, 1, 10, 37, 50])
def test_a_chip_that_is_slow_to_wake_is_waited_for(start_ms):
    with Rig(start_s=start_ms / 1000) as rig:
        rig.field.bring(KEY)
        assert rig.run(0.2) == [Tap(KEY)]


def test_a_chip_that_never_wakes_is_a_fault():
    with Rig(start_s=60) as rig:
        assert rig.run(2) == [ReaderHealth(ok=False)]


@pytest.mark.parametrize("start_s", [0, 0.0001, 0.05])
def test_a_reset_at_any_transfer_of_the_set_up_leaves_no_deaf_reader(start_s):
    for transfer in range(1, 60):
        with Rig(start_s=start_s) as rig:
            rig.chip.brown_out_at = transfer
            rig.run(0.6)
            rig.field.bring(KEY)
            assert (rig.taps(0.05), rig.board.health.ok) == ([KEY], True), transfer


def test_a_phone_beside_a_badge_is_one_tap_and_is_not_held(rig):
    rig.field.bring(BADGE)
    phone = rig.field.bring_phone()
    assert sorted(uid[:2] for uid in rig.taps(2)) == ["08", "A0"]
    rig.field.remove(phone)
    rig.run(0.4)
    rig.field.bring_phone()
    assert [uid[:2] for uid in rig.taps(2)] == ["08"]
    assert rig.held == [[], [BADGE]]


def test_what_lies_on_the_reader_is_told_once_for_each_change(rig):
    badge = rig.field.bring(BADGE, deaf_every=5)
    rig.run(1)
    key = rig.field.bring(KEY)
    rig.run(1)
    rig.chip.brown_out()
    rig.run(1)
    for tag in badge, key:
        rig.field.remove(tag)
        rig.run(1)
    assert rig.held == [[], [BADGE], [KEY, BADGE], [KEY], []]


def test_a_reader_that_has_not_looked_does_not_claim_to_be_empty():
    with Rig() as rig:
        rig.field.bring(KEY)
        rig.chip.stuck_at = 0
        rig.run(1)
        rig.chip.stuck_at = None
        rig.run(1)
        assert rig.held == [[KEY]]


def test_a_node_without_the_library_reads_the_same(monkeypatch):
    monkeypatch.setitem(sys.modules, "firmware.stock", None)
    with Rig() as rig:
        rig.field.bring(KEY)
        assert rig.run(1) == [Tap(KEY)]


def test_a_wand_catches_a_tag_that_it_touches_for_15_ms(rig):
    dice, caught = random.Random(1), 0
    for _ in range(200):
        rig.field.bring(KEY, seconds=0.015, after=dice.uniform(0, 0.02))
        end = rig.clock.monotonic() + 0.04
        while rig.clock.monotonic() < end:
            caught += Tap(KEY) in list(rig.board.poll(is_swept=True))
        rig.clock.sleep(0.3)
        rig.run(0.01)
    assert caught >= 198
