"""The firmware under MicroPython, in a 128 KB heap, with its bench in a thread of this process."""

import threading

from nodes.micro import HARDWARE, MicroNode
from tests.firmware.micro.interpreter import need_micropython
from tests.parts import until


class RunningBoard:
    def __init__(self, folder, port, board="pico-w", update_key=None, **hardware):
        need_micropython()
        settings = {
            "id": "door-101",
            "user": None,
            "password": None,
            "update_key": update_key,
            "prefix": "pfahler",
            "broker": ["127.0.0.1", port],
            "board": board,
            "wifi": {"name": "Game night", "password": "sample password"},
            "hardware": HARDWARE | hardware,
        }
        self.flash = folder / "flash"
        self._node = MicroNode(self.flash, settings)
        self.bench, self.do = self._node.bench, self._node.hands.to_do.put
        self._out = folder / "out"

    def __enter__(self):
        self._file = self._out.open("w")
        self._thread = threading.Thread(target=self._node.run, args=(self._file,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._node.stop()
        self._thread.join()
        self._file.close()

    @property
    def lines(self):
        return self._out.read_text().splitlines()

    def prints(self, line, times=1):
        until(lambda: self.lines.count(line) >= times, line)
