"""A chase played through the referee's replay, a second to each input."""

from hub.referee.replay import Replay
from hub.rules.viewer import Viewer
from props.gamefile import validate
from props.gamefile.edits import merge
from tests.cases import game_file


def viewer(who):
    return Viewer(who) if who in ("gm", "host", "screen") else Viewer("player", who)


class Table:
    def __init__(self, name="small.toml", **patch):
        file = game_file(name)
        self.replay = Replay(validate(merge(file.document(), patch), name) if patch else file)
        self.game = self.replay.game
        self.t = 0

    def started(self):
        assert self.do("start").ok
        return self

    def do(self, action, /, **fields):
        self.t += 1
        return self.replay.add(self.t, {"do": action, **fields}).verdict

    def send(self, who, given, *scanned):
        """An input from a phone, and the verdict as its sender reads it."""
        self.game.read(given)
        allowed = self.game.permit(viewer(who), given, frozenset(scanned))
        self.t += 1
        return self.game.verdict_for(viewer(who), allowed, self.replay.add(self.t, allowed).verdict)

    def view(self, who):
        return self.game.view(viewer(who))

    def alerts(self):
        return [alert["message"] for alert in self.game.state()["alerts"]]
