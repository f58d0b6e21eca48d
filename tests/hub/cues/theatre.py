"""A hub with cues on a virtual clock, and a record of all that it sends out."""

import json

from hub.cues.stage import Stage
from hub.referee.live import Arrival
from hub.rounds import begin_round
from props.gamefile import read_game
from tests.hubs import SMALL, DeskHub


def with_cues(folder, cues, game=SMALL):
    path = folder / "game.toml"
    path.write_text(f"{game.read_text()}\n[cues]\n{cues}\n")
    return path


class Theatre(DeskHub):
    def __init__(self, game, data, kernel=None):
        super().__init__(game, data, kernel)
        self.sent = []
        link = self.hub.gateway.link
        link.subscribed = True
        link.publish = lambda topic, payload, retain=False: self.sent.append(
            (topic, payload.decode(), retain)
        )
        hub = self.hub
        self.stage = hub.parts.add(Stage(hub.referee, hub.gateway, hub.notices, hub.settings))
        self.stage.work()
        self._cursor = self.stage.speakers.news("page", "", "", 0).cursor

    def do(self, action, /, **fields):
        verdict = super().do(action, **fields)
        self.stage.work()
        return verdict

    def wait(self, seconds):
        for _ in range(round(seconds * 4)):
            super().wait(0.25)
            self.referee.run_timers()
            self.stage.work()

    def report(self, node, given, ago=0.0, key=None):
        arrival = Arrival(self.referee.clock.now() - ago, given, f"node:{node}", key)
        verdict = self.referee.decide([arrival])[0].verdict
        self.stage.work()
        return verdict

    def tap(self, tag, at, **how):
        uid = self.referee.game.setup.tagged[tag][1].tags[0]
        return self.report(at, {"do": "tap", "node": at, "uid": uid}, **how)

    def undo_last(self):
        return self.do("undo", line=self.referee.last_line)

    def restarted(self, down_s=0):
        self.referee.journal.close()
        self.kernel.seconds += down_s
        return Theatre(self.hub.settings.game, self.hub.settings.data, self.kernel)

    def new_round(self):
        begin_round(self.referee, self.hub.rounds, self.source())
        self.stage.work()

    def source(self):
        return read_game(self.hub.settings.game)

    @property
    def payloads(self):
        return [payload for topic, payload, _ in self.sent if not topic.endswith("/show")]

    @property
    def shows(self):
        return [
            (topic.split("/")[2], json.loads(payload)["flash"])
            for topic, payload, _ in self.sent
            if topic.endswith("/show")
        ]

    def news(self):
        """What a speaker page hears since it last asked."""
        news = self.stage.speakers.news("page", "", self._cursor, 0)
        self._cursor = news.cursor
        return news
