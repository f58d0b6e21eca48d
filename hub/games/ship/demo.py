"""Ship's demo: the sample voyage, moved to today, with simulated passengers and a simulated purser."""

import os
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import cast
from zoneinfo import ZoneInfo, available_timezones

from hub.demo.stage import Show, Stage
from hub.games.ship import SPEC
from hub.games.ship.passenger import Passenger
from hub.games.ship.rules.game import Ship
from hub.games.ship.rules.views import requests
from hub.rules.shared import alerts
from hub.rules.verdict import Input
from hub.rules.viewer import Viewer
from props.gamefile.edits import rewrite
from props.gamefile.hours import DAY, Span

VISITOR = "ada"
"""Nobody plays her, so that the visitor can."""
REQUESTS_LEFT_WAITING = 3


def game_text(now: datetime | None = None) -> str:
    """The sample, sailing this minute, with Central open and the next panel hours away."""
    now = now or datetime.now(_local_zone())
    opens, panel = now - timedelta(hours=2), now + timedelta(hours=4)
    calendar = {
        "starts": now.replace(second=0, microsecond=0).isoformat(),
        "timezone": str(now.tzinfo),
        "central_hours": [_span(opens + timedelta(days=day), hours=16) for day in range(3)],
        "quiet_hours": [_span(panel + timedelta(days=day), hours=1) for day in range(2)],
    }
    sample = SPEC.read_sample()
    assert sample is not None
    return rewrite(sample.text.replace("  # a Friday", ""), calendar)


def _span(start: datetime, hours: int) -> str:
    return str(Span(start.weekday(), start.hour * 60, (start.hour + hours) * 60 % DAY or DAY))


def _local_zone() -> ZoneInfo:
    linked = str(Path("/etc/localtime").resolve()).rpartition("zoneinfo/")[2]
    name = os.environ.get("TZ", linked)
    return ZoneInfo(name if name in available_timezones() else "UTC")


class Company:
    """Everybody aboard but the visitor."""

    def __init__(self, stage: Stage, seed: int) -> None:
        self._stage = stage
        self._chance = Random(seed)
        self._to_board = list(stage.game.setup.players)

    @property
    def _game(self) -> Ship:
        return cast(Ship, self._stage.game)

    def play(self) -> float:
        if self._to_board:
            self._call_at_a_station(self._to_board.pop(0))
            return 0.5
        players = [player for player in self._game.setup.players if player != VISITOR]
        self._chance.shuffle(players)
        passengers = [Passenger(self._game.view(Viewer("player", p)), self._chance, VISITOR) for p in players]
        for passenger in passengers:
            if duty := passenger.duty():
                self._stage.send(duty, passenger.id)
                return 1.5
        if self._chance.random() < 0.2 and (chores := self._pursers_chores()):
            for chore in chores:
                self._stage.send(chore)
        elif passengers:
            self._idle(passengers[0])
        return self._chance.uniform(1.5, 3.5)

    def _idle(self, passenger: Passenger) -> None:
        if errand := passenger.errand():
            self._stage.send(errand, passenger.id)
        else:
            self._call_at_a_station(passenger.id)

    def _call_at_a_station(self, player: str) -> None:
        stations = [node for node in self._game.setup.nodes if self._stage.can_tap(node, player)]
        if stations:
            self._stage.tap(self._chance.choice(stations), player)
        else:
            self._stage.send({"do": "badge", "player": player, "on": True}, player)

    def _pursers_chores(self) -> list[Input]:
        game = self._game
        for player, sheet in game.setup.players.items():
            if game.health[player].hp == 0:
                told = [
                    alert["id"] for alert in alerts(game) if alert["id"].startswith(f"unconscious:{player}:")
                ]
                healing = {"do": "heal", "player": player, "hp": sheet.hp}
                return [healing, *({"do": "dismiss", "alert": alert} for alert in told)]
        waiting = [request for request in requests(game) if request["status"] == "open"]
        return [
            {"do": "answer", "player": old["player"], "what": old["what"], "yes": self._chance.random() < 0.5}
            for old in waiting[:-REQUESTS_LEFT_WAITING]
        ]


SHOW = Show(
    game_text,
    Company,
    "An invented steamer, with simulated passengers who write, trade and fight. "
    "Nobody plays Lady Ada Thorne: click her name to join in, or run the desk.",
)
