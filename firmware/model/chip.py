"""The MFRC522's registers, FIFO, timer and CRC unit, behind a stand-in for `spidev.SpiDev`."""

import math

from firmware.clock import Clock
from firmware.iso14443 import crc_a
from firmware.model.field import CARRIER_HZ, Field, Reply, air_time
from firmware.model.tag import to_bits, to_bytes

TRANSFER_S = 40e-6
FIFO_SIZE = 64

COMMAND, COM_IRQ, DIV_IRQ, ERROR, FIFO_DATA, FIFO_LEVEL = 0x01, 0x04, 0x05, 0x06, 0x09, 0x0A
CONTROL, BIT_FRAMING, COLL, MODE, TX_CONTROL, TX_ASK = 0x0C, 0x0D, 0x0E, 0x11, 0x14, 0x15
CRC_HIGH, CRC_LOW, RF_CONFIG, VERSION = 0x21, 0x22, 0x26, 0x37
T_MODE, T_PRESCALER, T_RELOAD_HIGH, T_RELOAD_LOW = 0x2A, 0x2B, 0x2C, 0x2D

CALC_CRC, TRANSCEIVE, SOFT_RESET = 0x3, 0xC, 0xF
TX_IRQ, RX_IRQ, ERR_IRQ, TIMER_IRQ, CRC_IRQ = 0x40, 0x20, 0x02, 0x01, 0x04
OVERFLOW, COLLISION = 0x10, 0x08
NO_COLLISION = 0x20
POWER_DOWN = 0x10
CRC_PRESETS = (0x0000, 0x6363, 0xA671, 0xFFFF)

AFTER_RESET = {
    COMMAND: 0x20,
    COM_IRQ: 0x14,
    CONTROL: 0x10,
    COLL: 0xA0,
    MODE: 0x3F,
    TX_CONTROL: 0x80,
    CRC_HIGH: 0xFF,
    CRC_LOW: 0xFF,
    RF_CONFIG: 0x48,
}


class ChipModel:
    """After any reset it takes `start_s` to wake, and drops what is written until then.

    To break it: `brown_out()`, now or at the transfer `brown_out_at`; `stuck_at` 0x00 or 0xFF, a loose
    wire; `hung`, until a hard reset.
    """

    max_speed_hz = 0

    def __init__(self, clock: Clock, version: int = 0x92, start_s: float = 0.0) -> None:
        self.start_s = start_s
        self.brown_out_at: int | None = None
        self.field = Field(clock)
        self.transfers = 0
        self.stuck_at: int | None = None
        self.hung = False
        self._clock = clock
        self._version = version
        self._held_in_reset = False
        self._reply: Reply | None = None
        self.brown_out()

    def brown_out(self) -> None:
        self.registers = [AFTER_RESET.get(address, 0) for address in range(64)]
        self._awake_at = self._clock.monotonic() + self.start_s
        self._fifo = bytearray()
        self._stop()
        self.field.power(False)

    def set_reset_pin(self, high: bool) -> None:
        was_held, self._held_in_reset = self._held_in_reset, not high
        if was_held or not high:
            self.hung = False
            self.brown_out()

    def open(self, bus: int, device: int) -> None:
        """Do nothing, since the model is on every bus. spidev has this method."""

    def close(self) -> None:
        """Do nothing, and leave the chip as it is. spidev has this method."""

    def xfer2(self, data: list[int]) -> list[int]:
        self.transfers += 1
        self._clock.sleep(TRANSFER_S)
        if self.transfers == self.brown_out_at:
            self.brown_out()
        if self.stuck_at is not None or self._held_in_reset:
            return [self.stuck_at or 0] * len(data)
        self._catch_up()
        if data[0] & 0x80:
            return [0, *(self._read(address >> 1 & 0x3F) for address in data[:-1])]
        for value in () if self._is_waking else data[1:]:
            self._write(data[0] >> 1 & 0x3F, value & 0xFF)
        return [0] * len(data)

    @property
    def _is_waking(self) -> bool:
        return self._clock.monotonic() < self._awake_at

    def _read(self, address: int) -> int:
        if address == COMMAND and self._is_waking:
            return self.registers[COMMAND] | POWER_DOWN
        if address == FIFO_DATA:
            return self._fifo.pop(0) if self._fifo else 0
        if address == FIFO_LEVEL:
            return len(self._fifo)
        return self._version if address == VERSION else self.registers[address]

    def _write(self, address: int, value: int) -> None:
        registers = self.registers
        if address in (COM_IRQ, DIV_IRQ):
            marked = value & 0x7F
            registers[address] = registers[address] | marked if value & 0x80 else registers[address] & ~marked
        elif address == FIFO_DATA:
            self._push(bytes([value]))
        elif address == FIFO_LEVEL:
            if value & 0x80:
                self._fifo.clear()
                registers[ERROR] &= ~OVERFLOW
        elif address == COLL:
            registers[COLL] = value & 0x80 | registers[COLL] & 0x7F
        elif address not in (ERROR, CONTROL):
            registers[address] = value
            self._act_on(address, value)

    def _act_on(self, address: int, value: int) -> None:
        command = self.registers[COMMAND] & 0x0F
        if address == TX_CONTROL:
            self.field.power(bool(value & 0x03))
        elif address == BIT_FRAMING and value & 0x80 and command == TRANSCEIVE and not self.hung:
            self._transmit()
        elif address == COMMAND:
            # A new command ends the last one, but the timer runs on.
            self._reply, self._sent_at = None, math.inf
            if command == SOFT_RESET:
                self.brown_out()
            elif command == CALC_CRC:
                crc = crc_a(bytes(self._fifo), CRC_PRESETS[self.registers[MODE] & 0x03])
                self.registers[CRC_LOW], self.registers[CRC_HIGH] = crc
                self.registers[DIV_IRQ] |= CRC_IRQ
                self._fifo.clear()

    def _push(self, data: bytes) -> None:
        self._fifo += data
        if len(self._fifo) > FIFO_SIZE:
            del self._fifo[FIFO_SIZE:]
            self.registers[ERROR] |= OVERFLOW

    def _stop(self) -> None:
        self._reply = None
        self._sent_at = self._timer_ends = math.inf

    def _transmit(self) -> None:
        registers = self.registers
        frame = to_bits(bytes(self._fifo))
        if last_bits := registers[BIT_FRAMING] & 0x07:
            del frame[last_bits - 8 :]
        self._fifo.clear()
        self._stop()
        registers[ERROR] &= OVERFLOW
        self._sent_at = self._clock.monotonic() + air_time(frame)
        # A type A tag hears only a carrier that is switched right off for each pause.
        self._reply = self.field.carry(frame) if registers[TX_ASK] & 0x40 else None
        # The first bits of an answer stop the timer.
        if registers[T_MODE] & 0x80 and self._reply is None:
            prescaler = (registers[T_MODE] & 0x0F) << 8 | registers[T_PRESCALER]
            reload = registers[T_RELOAD_HIGH] << 8 | registers[T_RELOAD_LOW]
            self._timer_ends = self._sent_at + (2 * prescaler + 1) * (reload + 1) / CARRIER_HZ

    def _catch_up(self) -> None:
        now = self._clock.monotonic()
        if now >= self._sent_at:
            self.registers[COM_IRQ] |= TX_IRQ
            self._sent_at = math.inf
        if now >= self._timer_ends:
            self.registers[COM_IRQ] |= TIMER_IRQ
            self._timer_ends = math.inf
        if self._reply is not None and now >= self._reply.ends:
            self._receive(self._reply)
            self._reply = None

    def _receive(self, reply: Reply) -> None:
        registers, bits = self.registers, reply.bits
        align, place = registers[BIT_FRAMING] >> 4 & 0x07, NO_COLLISION
        if reply.first_collision is not None:
            registers[ERROR] |= COLLISION
            registers[COM_IRQ] |= ERR_IRQ
            counted = align + reply.first_collision + 1
            place = counted % 32 if counted <= 32 else NO_COLLISION
            if not registers[COLL] & 0x80:
                bits = [bit if at <= reply.first_collision else 0 for at, bit in enumerate(bits)]
        self._push(to_bytes([0] * align + bits))
        registers[COLL] = registers[COLL] & 0x80 | place
        registers[CONTROL] = 0x10 | (align + len(bits)) % 8
        registers[COM_IRQ] |= RX_IRQ
