"""A node's board with the real drivers on it: chip models on its buses, and gpiozero's mock pins."""

from contextlib import ExitStack

from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.gpio import open_board
from firmware.model.chip import ChipModel
from firmware.model.clock import ModelClock
from firmware.senses import Holding, Tap
from firmware.wiring import LED_LEGS, Wiring


class WiredPin(MockPWMPin):
    """A mock pin with a wire to something."""

    wire = None

    def _change_state(self, value):
        changed = super()._change_state(value)
        if changed and self.wire:
            self.wire(bool(value))
        return changed


class Rig:
    def __init__(self, clock=None, version=0x92, start_s=0.0, **wiring):
        self.clock = clock or ModelClock()
        self.wiring = Wiring(**wiring)
        self.pins = MockFactory(pin_class=WiredPin)
        # Every MockFactory hands out the same pin objects, so a second rig needs a set of its own.
        self.pins.pins = {}
        self.chips = {side: ChipModel(self.clock, version, start_s) for side in self.wiring.sides}
        self.chip = self.chips["near"]
        self.field = self.chip.field
        for side, chip in self.chips.items():
            self.pin(f"{side}_reset").wire = chip.set_reset_pin
        self.held = []
        self._stack = ExitStack()

    def __enter__(self):
        self.board = self._stack.enter_context(open_board(self.wiring, self.pins, self.chips, self.clock))
        return self

    def __exit__(self, *_):
        self._stack.close()

    def pin(self, name):
        return self.pins.pin(self.wiring.pins[name])

    @property
    def led(self):
        """The levels on the red, green and blue pins."""
        return tuple(self.pin(leg).state for leg in LED_LEGS)

    def run(self, seconds, is_swept=False):
        """Poll for that long on the model's clock, and return what was sensed, but for `held`."""
        sensed, end = [], self.clock.monotonic() + seconds
        while self.clock.monotonic() < end:
            sensed += self.board.poll(is_swept)
        self.held += [list(each.uids) for each in sensed if isinstance(each, Holding)]
        return [each for each in sensed if not isinstance(each, Holding)]

    def taps(self, seconds, is_swept=False):
        return [each.uid for each in self.run(seconds, is_swept) if isinstance(each, Tap)]
