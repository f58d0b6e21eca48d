"""The demo of Puzzles: the sample, played on simulated nodes by a team that dawdles and makes mistakes."""

from collections.abc import Iterator
from importlib.resources import files
from random import Random
from typing import cast

from hub.demo.stage import Show, Stage
from hub.games.puzzles.model import TEAM
from hub.games.puzzles.rules.game import Puzzles
from hub.games.puzzles.rules.hinting import unused_hint
from hub.games.puzzles.team import deeds, next_puzzle
from hub.rules.verdict import Input

NAMES = ("The Night Owls", "Sand in Our Shoes", "The Dig", "Two Left Feet", "Sunstroke", "The Latecomers")
WRONG_ANSWERS = ("open sesame", "1234", "Isis")


def game_text() -> str:
    return files("hub.games.puzzles").joinpath("sample.toml").read_text(encoding="utf-8")


def reset_room(stage: Stage) -> None:
    """Clear the readers, and set each switch against its puzzle."""
    room = cast(Puzzles, stage.game).setup
    for node in room.nodes:
        stage.hold(node)
    for puzzle in room.puzzles.values():
        for node, is_open in puzzle.open.items():
            stage.set_switch(node, not is_open)


class Team:
    """The demo's team. It looks at the game before each move, so a visitor may solve, undo or edit."""

    def __init__(self, stage: Stage, seed: int) -> None:
        self._stage = stage
        self._chance = Random(seed)
        self._name = NAMES[(seed - 1) % len(NAMES)]
        self._turns = self._play()

    @property
    def _game(self) -> Puzzles:
        return cast(Puzzles, self._stage.game)

    def play(self) -> float:
        """Make the next move, and return the seconds until the one after."""
        return next(self._turns)

    def _play(self) -> Iterator[float]:
        if not self._game.tally.team:
            self._stage.send({"do": "team", "name": self._name})
        while True:
            yield self._chance.uniform(4, 8)
            if puzzle := next_puzzle(self._game, self._chance):
                yield from self._struggle(puzzle)
                for deed in deeds(self._game, puzzle) if puzzle in self._game.open else ():
                    if puzzle in self._game.open:
                        yield self._do(deed)

    def _struggle(self, puzzle: str) -> Iterator[float]:
        listed, stage = self._game.setup.puzzles[puzzle], self._stage
        if listed.kind == "code":
            stage.send({"do": "answer", "puzzle": puzzle, "text": self._chance.choice(WRONG_ANSWERS)}, TEAM)
            yield 4
        elif listed.goal:
            stage.press(listed.nodes[0])
            yield 3
        if puzzle in self._game.open and unused_hint(self._game, puzzle) and self._chance.random() < 0.5:
            stage.send({"do": "ask_hint"}, TEAM)
            yield 5
            if self._game.requests:
                stage.send({"do": "next_hint", "puzzle": puzzle})
            yield 7

    def _do(self, deed: Input) -> float:
        """Make one move, and return how long it takes."""
        stage = self._stage
        match deed:
            case {"do": "tap", "node": node} if node in self._game.setup.pedestals:
                return 0  # The node taps by itself as the prop is put down.
            case {"do": "tap", "node": node, "tag": prop}:
                stage.tap(node, prop)
            case {"do": "holding", "node": node, "tags": props}:
                stage.hold(node, *props)
            case {"do": "contact", "node": node, "open": is_open}:
                stage.set_switch(node, is_open)
            case {"do": "button", "node": node}:
                stage.press(node)
            case _:
                stage.send(deed, TEAM if deed["do"] == "answer" else None)
        return self._chance.uniform(1.5, 3)


SHOW = Show(
    game_text,
    Team,
    "A simulated team works through the idol room. Send them a hint, add time or override a puzzle, "
    "and open the public screen to see what they see.",
    prepare=reset_room,
)
