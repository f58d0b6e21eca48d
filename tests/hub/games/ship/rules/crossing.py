"""A game of Ship for tests to play: `ship.give("ada", item="diary", to="bo")`."""

import json
from random import Random

from hub.referee.replay import Replay
from hub.rules.viewer import Viewer
from props.gamefile import read_game, validate
from props.gamefile.edits import merge
from tests.parts import ROOT

FILE = read_game(ROOT / "tests/games/ship.toml").game
HOUR = 3600
MIDNIGHT, SATURDAY_9, PANEL = 6 * HOUR, 15 * HOUR, 20 * HOUR


CAST = read_game(ROOT / "tests/games/ship-cast.toml").game


class Crossing:
    def __init__(self, seed=0, file=FILE, **patch):
        self.file = validate(merge(file.document(), patch), "the test's game") if patch else file
        self.replay = Replay(self.file, Random(seed))
        self.game = self.replay.game
        self.t = 0

    def __getattr__(self, action):
        def act(player=None, /, **fields):
            given = {"do": action} | ({"player": player} if player else {})
            fields = {name.removesuffix("_"): value for name, value in fields.items()}
            return self.replay.add(self.t, given | fields).verdict

        return act

    def board(self):
        for player in self.file.players:
            self.badge(player, on=True)
        return self

    def at(self, t):
        self.t = t
        return self

    def fight(self, **moves):
        return self.round(moves=moves)

    def knock_out(self, player, by="cy"):
        self.fight(**{by: {"attack": player, "attack_dice": [6, 6, 6, 1]}, player: {"evade_dice": [1]}})
        assert self.hp(player) == 0

    def engage(self, challenger, target):
        assert self.challenge(challenger, to=target).ok
        return self.confirm(target, by=challenger).detail["fight"]

    @property
    def line(self):
        return self.replay.entries[-1].line

    @property
    def state(self):
        return self.game.state()

    @property
    def alerts(self):
        return [alert["code"] for alert in self.state["alerts"]]

    def hp(self, player):
        return self.state["players"][player]["hp"]

    def where(self, item):
        card = self.state["items"][item]
        return card["owner"], card["in"]

    def view(self, player):
        return self.game.view(Viewer("player", player))

    def news(self, player):
        return [entry["text"] for entry in self.view(player)["news"]]

    def replayed(self):
        """The result of replaying this game's export, with other dice."""
        again = Replay(self.file, Random(999))
        again.play("\n".join(json.dumps(entry.as_line()) for entry in self.replay.entries), "export")
        return again.result()
