"""One seeded evening: people tap and press, and things break."""

from collections import Counter
from contextlib import ExitStack, suppress
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from firmware.senses import Holding, Tap
from hub.rounds import RoundRefusedError, begin_round
from hub.rules import new_game
from hub.storage.errors import StorageError
from hub.storage.rounds import Rounds
from props.errors import InvalidInputError
from tests.drills.simulation import checks
from tests.drills.simulation.checks import BrokenPromiseError
from tests.drills.simulation.disk import Disks
from tests.drills.simulation.faults import FAULTS
from tests.drills.simulation.machines import HubMachine, NodeMachine
from tests.drills.simulation.network import Broker
from tests.drills.simulation.sweep import Sweep

TURN_S = 0.1
NODES = 4
SIDES = ("near", "far")
SETTLING_S = 60
NOT_FOR_THE_JOURNAL = ("stale", "ignored")
"""Verdicts that are a receipt for a report of another round, or for one that means nothing."""


class World:
    def __init__(self, folder, source, seed, is_swept):
        self.folder, self.source, self.seed = folder, source, seed
        self.dice, self.now = Random(seed), 0.0
        self.turns = 0
        self.faults, self.swept = Counter(), Counter()
        self.sweep = Sweep(self, is_swept)
        self.game_file = folder / "game.toml"
        self.game_file.write_text(source.text, encoding="utf-8")
        self.held, self.relays_seen_on = set(), 0
        self.beyond_the_promise = []
        """Taps that only a node's memory held, for its card had failed, when that node died too."""
        self.answered, self.acknowledged, self.not_stored = [], [], set()
        self.secrets, self.round_number = {}, 0
        self.round_of = {}
        """The round that each report says it was made in."""
        epoch = new_game(source.game).epoch
        self.wall_clock = epoch.timestamp() + 600 if epoch else 1.8e9
        self._presses, self._pressed = [], 0

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(patch("hub.referee.live.SystemRandom", lambda: Random(self.seed)))
            stack.enter_context(
                patch("hub.storage.rounds.time", SimpleNamespace(time=lambda: self.wall_clock + self.now))
            )
            self.disks, self.broker = stack.enter_context(Disks(self)), Broker(self)
            self.hub = HubMachine(self)
            names = sorted(self.source.game.nodes)
            self.nodes = [NodeMachine(self, name) for name in self.dice.sample(names, min(NODES, len(names)))]
            stack.callback(self.hub.kill, 0)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def play(self, faults):
        """Play through this many faults, and check everything once it has settled after each few."""
        self._press("start")
        for number in range(1, faults + 1):
            self._run(self.dice.uniform(0.2, 1.5), playing=True)
            fault = self.dice.choice(FAULTS)
            self.faults[fault.__name__.replace("_", " ")] += 1
            fault(self)
            self._run(self.dice.uniform(0, 1), playing=True)
            if self.dice.random() < 0.4 or number == faults:
                self._settle()

    def tally(self):
        return {
            "inputs answered": len(set(self.answered)),
            "taps that a node acknowledged alone": len(self.acknowledged),
            "of those, stale as a new round had begun": len(self.not_stored.intersection(self.acknowledged)),
            "reports held for the game master": len(self.held),
            "taps with a node whose card and power both failed": len(self.beyond_the_promise),
            "relays rightly on": self.relays_seen_on,
        }

    def play_on(self, seconds):
        self._run(seconds, playing=True)

    def tap(self, node):
        node.sense(Tap(self.dice.choice(sorted(self.source.game.tag_owners)), self.dice.choice(SIDES)))

    def note_verdict(self, key, code):
        self.not_stored.add(key) if code in NOT_FOR_THE_JOURNAL else self.answered.append(key)

    def note_secret(self, kind, name, secret):
        self.secrets = {(kind, name): secret} | self.secrets

    def use_phones(self, hub):
        """Send the oldest press. As on a phone, it is sent again until it is answered."""
        if self._presses and hub.left is None:
            # The disk's own errors come out of a secret's saving as they are.
            with suppress(StorageError, OSError):
                self._send(hub, *self._presses[0])
                if hub.left is None:
                    del self._presses[0]

    def _send(self, hub, key, given, number):
        referee = hub.referee
        if number != referee.round_number:
            return
        if given["do"] == "new round":
            with suppress(RoundRefusedError):
                begin_round(referee, hub.rounds, self.source)
                self.round_number = referee.round_number if hub.left is None else self.round_number
                self._press("start")
        elif given["do"] == "print":
            code = hub.secret_store.secret("codes", key)
            if hub.left is None:
                self.note_secret("codes", key, code)
        else:
            with suppress(InvalidInputError):
                referee.submit(given, "gm", key)
                self.answered += [key] * (hub.left is None)

    def _press(self, action, **fields):
        self._pressed += 1
        number = self.hub.referee.round_number if self.hub.is_running else self.round_number or 1
        self._presses.append((f"/gm/{self._pressed}", {"do": action, **fields}, number))

    def _play_a_turn(self):
        dice, setup = self.dice, self.source.game
        uids, node = sorted(setup.tag_owners), dice.choice(self.nodes)
        if (roll := dice.random()) < 0.2:
            self.tap(node)
        elif roll < 0.23:
            node.sense(Holding(tuple(dice.sample(uids, dice.randint(0, 2)))))
        elif roll < 0.29 and self.hub.is_running:
            game = self.hub.referee.game
            if game.calls or game.phase != "running":
                self._press(
                    "all_clear"
                    if game.calls
                    else {"over": "new round", "paused": "resume"}.get(game.phase, "start")
                )
                return
            choices = [
                ("help", {"player": dice.choice(sorted(setup.players))}),
                ("undo", {"line": dice.randint(2, self.hub.referee.last_line + 2)}),
                ("hint", {"text": "A long hint. " * dice.randint(1, 300)}),
                *(
                    [("solve", {"puzzle": dice.choice(sorted(setup.puzzles))})] * 2
                    if "solve" in game.actions
                    else []
                ),
                ("print", {}),
                ("new round", {}),
            ]
            action, fields = dice.choice(choices)
            self._press(action, **fields)

    def _run(self, seconds, playing):
        until = self.now + seconds
        while self.now < until:
            self.now, self.turns = self.now + TURN_S, self.turns + 1
            if playing:
                self._play_a_turn()
            for machine in (self.hub, *self.nodes):
                machine.turn()
            if self.disks.failure:
                raise self.disks.failure
            self.sweep.play_out()

    def _settle(self):
        machines = (self.hub, *self.nodes)
        for machine in machines:
            machine.fails_at_sync, machine.link.delay_s, machine.link.repeats = None, 0.0, 0.0
        deadline = self.now + SETTLING_S
        while unsettled := self._unsettled(machines):
            if self.now > deadline:
                raise BrokenPromiseError(f"{SETTLING_S} s after the last fault, {unsettled}")
            self._run(0.5, playing=False)
        keys = [key for key in self.answered + self.acknowledged if key not in self.not_stored]
        self.held = checks.check_kept(self.hub.data, keys, self.secrets, self.round_number)
        self.relays_seen_on += sum(node.showing["relay"] == "on" for node in self.nodes)
        checks.check_copy(self.hub.data, self.hub.copy.folder)
        checks.check_replay(self.hub.referee)

    def _unsettled(self, machines):
        if off := [machine.name for machine in machines if not (machine.is_running and machine.link.is_up)]:
            return f"{off} are off"
        if any(disk.is_faulty for disk in self.disks.disks):
            return "a disk fails"
        lacks_the_round = Rounds(self.hub.copy.folder).current() < self.hub.referee.round_number
        if self.hub.copy.fault or self.hub.lines_behind or lacks_the_round:
            return f"the running copy is behind ({self.hub.copy.fault})"
        if waiting := [node.name for node in self.nodes if len(node.outbox)] + self._presses:
            return f"{waiting} still wait"
        wrong = checks.wrong_lights(self.hub.referee.game, self.nodes)
        return wrong and f"the light or relay of {wrong} is wrong"
