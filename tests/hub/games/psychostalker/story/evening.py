"""A round that is played on a virtual clock, to be told afterwards."""

from hub.games.psychostalker.story import tell
from hub.referee.live import Arrival
from hub.rounds import begin_round
from props.gamefile import read_game
from tests.hubs import DeskHub


class Evening(DeskHub):
    def at(self, t, action, /, **fields):
        """An input at that time. One that is earlier than the last is a late report."""
        self.wait(max(0, t - self.referee.clock.now()))
        return self.referee.decide([Arrival(t, {"do": action, **fields}, "gm")])[0]

    def play_the_classic(self):
        """Cho dies in room 102; Ana works through the keys and gets out; Ben dies at the last."""
        self.at(0, "start")
        self.at(40, "tap", node="door-102", tag="cho")
        self.at(42, "take", player="cho", prop="key-bronze")
        self.at(60, "tap", node="door-102", tag="sam")
        self.at(61, "tap", node="glove", tag="cho")
        self.at(100, "take", player="ana", prop="key-bronze")
        self.at(110, "tap", node="door-101", tag="key-bronze")
        self.at(112, "tap", node="door-101", tag="ana")
        self.at(200, "tap", node="exit-east", tag="key-gold")
        self.at(201, "tap", node="exit-east", tag="sign-ana")
        self.at(300, "kill", player="ben", at="stairs")

    def next_round(self):
        begin_round(self.referee, self.hub.rounds, read_game(self.hub.settings.game))

    def story(self):
        with self.hub.rounds.read() as journal:
            return tell(journal)

    def told(self, *kinds):
        return [(moment.at, moment.text) for moment in self.story().moments if moment.kind in kinds]

    def looks_at(self, played):
        frames = (frame for frame in self.story().frames if frame.at <= played)
        return {name: look for frame in frames for name, look in frame.looks.items()}
