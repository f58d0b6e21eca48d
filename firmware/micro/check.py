"""The wiring check on a board, for `pfahler flash`, which reads its lines and types the answers."""

import sys

from firmware.checkup import Checkup
from firmware.files import read_json
from firmware.micro.clock import TickClock
from firmware.micro.hardware import open_board
from firmware.micro.plans import BoardPlan
from firmware.micro.port import machine


def check() -> None:
    """Print each finding as a line, each question as a line after `?`, and last `faults N`."""
    plan, stand_in = BoardPlan(read_json("node.json")), getattr(machine, "stand_in", None)
    say = stand_in.say if stand_in else print

    def ask(question: str) -> bool:
        say("?" + question)
        return sys.stdin.read(1) == "y"

    checkup = Checkup(say, ask)
    checkup.check_board(open_board(plan, stand_in.clock if stand_in else TickClock()), plan)
    say(f"faults {checkup.faults}")
