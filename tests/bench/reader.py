"""Our reader beside the stock library, on the chip model and by its clock."""

from bisect import bisect_left
from random import Random

from firmware.model.chip import ChipModel
from firmware.model.clock import ModelClock
from tests.bench.figures import Figure
from tests.firmware.rig import Rig
from tests.firmware.stock import stock_reader

UID, IN_FIELD_S, GAP_S = "04A23B1A6F6180", 0.03, 0.5


def _ours(moments):
    with Rig() as rig:
        rig.run(0.1)
        polls = []
        for _ in range(1000):
            before = rig.chip.transfers
            list(rig.board.poll())
            polls.append(rig.chip.transfers - before)
        caught = 0
        for moment in moments:
            rig.field.bring(UID, seconds=IN_FIELD_S, after=moment)
            caught += rig.taps(GAP_S) == [UID]
    return polls, caught


def _swept(moments, touch_s):
    """The share of touches of that length that a wand catches."""
    with Rig() as rig:
        rig.run(0.1)
        caught = 0
        for moment in moments:
            rig.field.bring(UID, seconds=touch_s, after=moment)
            caught += rig.taps(moment + touch_s + 0.01, is_swept=True) == [UID]
            rig.clock.sleep(GAP_S)
            rig.run(0.01)
    return caught / len(moments)


def _stock(moments):
    clock = ModelClock()
    chip = ChipModel(clock)
    reader = stock_reader(chip, clock)
    before = chip.transfers
    reader.read_id_no_block()
    transfers, caught = chip.transfers - before, 0
    for moment in moments:
        chip.field.bring(UID, seconds=IN_FIELD_S, after=moment)
        end, seen = clock.monotonic() + moment + IN_FIELD_S, False
        while clock.monotonic() < end:
            seen |= reader.read_id_no_block() is not None
        caught += seen
    return transfers, caught


def reader(_broker, _folder, scale):
    dice = Random(1)
    moments = [dice.uniform(0, 0.16) for _ in range(scale(1000))]
    (polls, ours), (transfers, stock) = _ours(moments), _stock(moments)
    result = f"{sum(polls) / len(polls):.1f}, at most {max(polls)} (stock library: {transfers:,})"
    yield Figure("SPI transfers in an empty poll", result, "at most 30", max(polls) <= 30)
    result = f"{ours / len(moments):.1%} (stock library: {stock / len(moments):.1%}, and cut off)"
    yield Figure("A 7-byte tag in the field for 30 ms is caught", result, "99 %", ours >= 0.99 * len(moments))
    moments = [dice.uniform(0, 0.02) for _ in moments]
    shortest_ms = bisect_left(range(32), True, key=lambda ms: _swept(moments, ms / 1000) >= 0.99)
    measure = "The shortest touch of a wand that is caught 99 times in 100"
    yield Figure(measure, f"{shortest_ms} ms", "15 ms", shortest_ms <= 15)
