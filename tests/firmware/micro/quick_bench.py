"""For MicroPython: a bench inside the interpreter, which lays a new tag on the reader at each turn.

The chip model is in another process, and a tap through it takes some fifty round trips. This takes none.
It stands below the same driver, but knows only one sound tag with a short UID.
The soak puts it before a board's `main.py`.
"""

import machine

COM_IRQ, FIFO_DATA, FIFO_LEVEL, BIT_FRAMING, VERSION = 0x04, 0x09, 0x0A, 0x0D, 0x37
RECEIVED, TIMED_OUT = 0x20, 0x01
# A tag's answers to a wake-up and to its selection, by the length of the question.
ANSWERS = {1: b"\x04\x00", 9: b"\x08\xb6\xdd"}
MOST_WAITING = 4


class QuickBench:
    """It taps until the count in the file `wanted`, which it reads again whenever it has got that far."""

    def __init__(self, stand_in):
        self.registers = bytearray(64)
        self.registers[VERSION] = 0x92
        self.fifo, self.tag, self.taps, self.wanted = [], None, 0, 0
        self.stand_in = stand_in
        stand_in.tell = lambda *_: None
        stand_in.ask = lambda *_: 50
        stand_in.turn, stand_in.on_signal = self.turn, None
        machine.SPI.write, machine.SPI.write_readinto = self.write, self.read
        machine.Pin.__call__ = lambda _pin, _level: None

    def turn(self, waiting, _unanswered):
        self.stand_in.sleep(0.3)
        self.tag = None
        if self.taps == self.wanted:
            with open("wanted") as file:  # noqa: PTH123
                self.wanted = int(file.read() or self.wanted)
        elif waiting < MOST_WAITING:
            uid = (0xA0000000 + self.taps).to_bytes(4, "big")
            self.tag = uid + bytes([uid[0] ^ uid[1] ^ uid[2] ^ uid[3]])
            self.taps += 1
        return 20

    def write(self, frame):
        address = frame[0] >> 1
        if address == FIFO_DATA:
            self.fifo.append(frame[1])
        elif address == FIFO_LEVEL:
            self.fifo.clear()
        elif address == BIT_FRAMING:
            answer = self.tag and (self.tag if len(self.fifo) == 2 else ANSWERS.get(len(self.fifo)))
            self.fifo[:] = list(answer or b"")
            self.registers[FIFO_LEVEL] = len(self.fifo)
            self.registers[COM_IRQ] = RECEIVED if answer else TIMED_OUT
        else:
            self.registers[address] = frame[1]

    def read(self, frame, answer):
        address = frame[0] >> 1 & 0x3F
        answer[1] = self.fifo.pop(0) if address == FIFO_DATA else self.registers[address]


QuickBench(machine.stand_in)
