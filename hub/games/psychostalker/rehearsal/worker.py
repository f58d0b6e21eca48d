"""A process that plays its share of a rehearsal: an order a line in, and an outcome a line out.

It dies at its next line if nobody reads on.
"""

import gc
import json
import os
import sys
from contextlib import suppress
from typing import cast

from hub.games.psychostalker.rehearsal.report import Outcome
from hub.games.psychostalker.rehearsal.run_through import RunThrough
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.rules import new_game
from props.gamefile import validate


def outcome_of(game: ChaseRound, seed: int | str, number: int) -> Outcome:
    """Play one game. Its luck follows from `seed` and `number`, whichever process plays it."""
    run = RunThrough(game, f"{seed} {number}").play()
    stranded = any(alert.code == "stranded" for alert in run.game.alerts.values())
    return Outcome(run.winner, run.seconds, min(run.times("escaped"), default=None), run.deaths, stranded)


def main() -> None:
    # A game makes many small objects that live to its end, and looking among them for cycles is wasted.
    gc.set_threshold(200_000)
    for line in sys.stdin.buffer:
        order = json.loads(line)
        game = cast(ChaseRound, new_game(validate(order["game"], "the game")))
        game.decide(0, {"do": "start"})
        for number in range(*order["numbers"]):
            os.write(sys.stdout.fileno(), f"{json.dumps(outcome_of(game, order['seed'], number))}\n".encode())


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        main()
