"""The model is faithful: the unmodified library works on it, and shows each fault that it is known for."""

import pytest

from firmware.iso14443 import HLTA, POWER_UP_S, crc_a
from firmware.model.chip import COM_IRQ, ERROR, TIMER_IRQ, TRANSFER_S, ChipModel
from firmware.model.clock import ModelClock
from tests.firmware.stock import stock_reader


class Bench:
    def __init__(self, *uids):
        self.clock = ModelClock()
        self.chip = ChipModel(self.clock)
        self.tags = [self.chip.field.bring(uid) for uid in uids]
        self.simple = stock_reader(self.chip, self.clock)
        self.library = self.simple.READER

    def send(self, frame, last_bits=0):
        self.library.Write_MFRC522(self.library.BitFramingReg, last_bits)
        status, answer, _ = self.library.MFRC522_ToCard(self.library.PCD_TRANSCEIVE, list(frame))
        return bytes(answer) if status == self.library.MI_OK else None


def test_the_library_reads_a_short_uid_with_its_check_byte():
    assert Bench("E0020755").simple.read_id_no_block() == 962106709424


@pytest.mark.parametrize("uid", ["0419EEB2757181", "0419EE00000001"])
def test_the_library_cuts_off_a_long_uid(uid):
    assert Bench(uid).simple.read_id_no_block() == 584184360571


def test_the_library_reads_a_resting_tag_every_other_time():
    simple = Bench("E0020755").simple
    assert [simple.read_id_no_block() is not None for _ in range(8)] == [True, False] * 4


def test_the_library_spins_on_an_empty_field():
    bench = Bench()
    before, began = bench.chip.transfers, bench.clock.monotonic()
    assert bench.simple.read_id_no_block() is None
    assert bench.chip.transfers - before == 2013
    assert bench.clock.monotonic() - began == pytest.approx(2013 * TRANSFER_S)
    assert bench.chip.registers[COM_IRQ] & TIMER_IRQ, "the chip had long said that nothing came"


def test_the_library_takes_two_tags_for_none():
    bench = Bench("E0020755", "A0000001")
    assert bench.simple.read_id_no_block() is None
    assert bench.chip.registers[ERROR] == 0x08


def test_after_a_brown_out_the_version_reads_well_and_the_library_is_blind():
    bench = Bench("E0020755")
    bench.chip.brown_out()
    assert bench.library.Read_MFRC522(bench.library.VersionReg) == 0x92
    assert [bench.simple.read_id_no_block() for _ in range(2)] == [None, None]


def test_the_library_does_not_notice_that_nothing_is_wired():
    clock = ModelClock()
    chip = ChipModel(clock)
    chip.stuck_at = 0x00
    assert stock_reader(chip, clock).read_id_no_block() is None


@pytest.mark.parametrize(("data", "crc"), [("0000", "A01E"), ("1234", "26CF"), ("5000", "57CD")])
def test_the_published_checksums_come_out(data, crc):
    assert crc_a(bytes.fromhex(data)) == bytes.fromhex(crc)
    assert bytes(Bench().library.CalulateCRC(list(bytes.fromhex(data)))) == bytes.fromhex(crc)


@pytest.mark.parametrize(
    ("uid", "atqa", "sak"), [("E0020755", "0400", 0x08), ("0419EEB2757181", "4400", 0x04)]
)
def test_the_library_selects_a_tag(uid, atqa, sak):
    bench = Bench(uid)
    assert bench.send([0x26], 7) == bytes.fromhex(atqa)
    _, first_level = bench.library.MFRC522_Anticoll()
    assert bench.library.MFRC522_SelectTag(first_level) == sak


def test_only_a_wake_up_or_a_loss_of_field_ends_a_halt():
    bench = Bench("E0020755")

    def select_and_halt():
        bench.library.MFRC522_SelectTag(bench.library.MFRC522_Anticoll()[1])
        assert bench.send(HLTA + crc_a(HLTA)) is None
        assert bench.send([0x26], 7) is None

    assert bench.send([0x26], 7)
    select_and_halt()
    assert bench.send([0x52], 7)
    select_and_halt()
    bench.library.AntennaOff()
    bench.library.AntennaOn()
    bench.clock.sleep(POWER_UP_S)
    assert bench.send([0x26], 7)


def test_a_request_of_eight_bits_is_not_one():
    assert Bench("E0020755").send([0x26]) is None


def test_the_fifo_overflows_past_64_bytes():
    bench = Bench()
    bench.chip.xfer2([0x09 << 1, *range(65)])
    assert bench.library.Read_MFRC522(bench.library.FIFOLevelReg) == 64
    assert bench.library.Read_MFRC522(ERROR) == 0x10
