"""A board on a USB port: the real MicroPython on a pseudo-terminal, with the bench for its pins."""

import os
import pty
import threading
import tty
from dataclasses import dataclass, field

from firmware.model.bench import Bench
from hub.app.provision.devices import Devices
from nodes.micro import start_interpreter
from tests.firmware.micro.interpreter import need_micropython

MODELS = {"pico-w": "Raspberry Pi Pico W with RP2040", "esp32": "Generic ESP32 module with ESP32"}
TAG = "04A23B1A6F6180"


class Plugged:
    """A tag lies on its reader, and someone presses its button once a second."""

    def __init__(self, flash, kind="pico-w", model=None, arguments=()):
        self.flash, self.bench = flash, Bench(kind)
        self._start = (need_micropython(), flash, list(arguments), model or MODELS[kind])
        self.bench.chips["near"].field.bring(TAG)
        self.bench.inputs = _Button(self.bench.clock)

    def __enter__(self):
        board_end, self._port_end = pty.openpty()
        tty.setraw(self._port_end)
        self.port = os.ttyname(self._port_end)
        self._line, self.process = start_interpreter(*self._start, stdin=board_end, stdout=board_end)
        self._board_end = board_end
        self._serving = threading.Thread(target=self.bench.serve, args=(self._line,), daemon=True)
        self._serving.start()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._serving.join()
        self._line.close()
        os.close(self._port_end)
        os.close(self._board_end)

    def looks(self, question):
        """What someone who looks at the board would answer."""
        levels = self.bench.levels
        lit = [leg for leg in ("red", "green", "blue") if levels.get(leg)]
        truths = {f"LED {colour}?": lit == [colour] for colour in ("red", "green", "blue")} | {
            "LED dark?": not lit,
            "steady note?": levels.get("buzzer", 0) > 0,
            "relay off?": not levels.get("relay"),
            "clicked on?": bool(levels.get("relay")),
        }
        return next(truth for ending, truth in truths.items() if question.strip().endswith(ending))


class _Button:
    def __init__(self, clock):
        self._clock = clock

    def get(self, _name, _otherwise):
        return int(self._clock.monotonic() * 2) % 2 == 0


@dataclass(frozen=True)
class Desk(Devices):
    """A computer with these serial ports, and no others."""

    plugged: dict = field(default_factory=dict)

    def ports(self):
        return dict(self.plugged)


def imaged_card(folder, extra=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.txt").write_text("dtparam=audio=on\n")
    (folder / "cmdline.txt").write_text(f"console=tty1 root=PARTUUID=0a1b2c3d-02 rootwait{extra}\n")
    return folder
