"""Ship's demo: the sample voyage, moved to today, with simulated passengers and simulated staff."""

from datetime import datetime, timedelta
from random import Random
from typing import cast
from zoneinfo import ZoneInfo

from hub.demo.stage import Show, Stage
from hub.games.ship import SPEC
from hub.games.ship.rules.aboard import NOT_PLAYED
from hub.games.ship.rules.game import Ship
from hub.games.ship.rules.views import requests
from hub.games.ship.simulated.passenger import LAST_WORDS, Passenger
from hub.games.ship.simulated.storyline import beats
from hub.games.ship.starter import local_timezone
from hub.rules.shared import alerts
from hub.rules.verdict import Input
from hub.rules.viewer import Viewer
from props.gamefile.edits import rewrite
from props.gamefile.fields import Document
from props.gamefile.hours import DAY, Span

VISITOR = "ada"
"""Nobody plays her, so that the visitor can."""
REQUESTS_LEFT_WAITING = 3
ANSWERS_LEFT_WAITING = 2
TURNS_A_BEAT = 6


def game_text() -> str:
    """Return the sample game file, changed to start this minute."""
    sample = SPEC.read_sample()
    assert sample is not None
    return rewrite(
        sample.text.replace("  # a Friday", ""), calendar(datetime.now(ZoneInfo(local_timezone())))
    )


def calendar(now: datetime) -> Document:
    """Return a patch by which the game starts now, with Central open and no quiet hour near."""
    opens, panel = now - timedelta(hours=2), now + timedelta(hours=4)
    return {
        "starts": now.replace(second=0, microsecond=0).isoformat(),
        "timezone": str(now.tzinfo),
        "central_hours": [_span(opens + timedelta(days=day), hours=16) for day in range(3)],
        "quiet_hours": [_span(panel + timedelta(days=day), hours=1) for day in range(2)],
    }


def _span(start: datetime, hours: int) -> str:
    return str(Span(start.weekday(), start.hour * 60, (start.hour + hours) * 60 % DAY or DAY))


class SimulatedCast:
    """Plays the staff, and every passenger but the visitor's."""

    def __init__(self, stage: Stage, seed: int) -> None:
        self._stage = stage
        self._chance = Random(seed)
        self._to_board = list(stage.game.setup.players)
        self._beats = beats(lambda: self._game)
        self._turns = 0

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
        self._turns += 1
        if self._turns % TURNS_A_BEAT == 1 and (beat := next(self._beats, None)):
            self._stage.send(beat)
        elif self._chance.random() < 0.2 and (chores := self._staff_inputs()):
            for chore in chores:
                self._stage.send(chore)
        elif passengers:
            self._idle(passengers[0])
        return self._chance.uniform(1.5, 3.5)

    def _idle(self, passenger: Passenger) -> None:
        if errand := self._maybe_find(passenger.id) or passenger.errand():
            self._stage.send(errand, passenger.id)
        else:
            self._call_at_a_station(passenger.id)

    def _maybe_find(self, player: str) -> Input | None:
        game = self._game
        lying = sorted(key for key, item in game.items.items() if item.at)
        if not lying or game.unfit([player]) or self._chance.random() > 0.05:
            return None
        return {"do": "find", "player": player, "item": self._chance.choice(lying)}

    def _call_at_a_station(self, player: str) -> None:
        stations = [node for node in self._game.setup.nodes if self._stage.can_tap(node, player)]
        if stations:
            self._stage.tap(self._chance.choice(stations), player)
        else:
            self._stage.send({"do": "badge", "player": player, "on": True}, player)

    def _staff_inputs(self) -> list[Input]:
        game = self._game
        for player, sheet in game.setup.players.items():
            if game.health[player].hp == 0:
                return [{"do": "heal", "player": player, "hp": sheet.hp}]
        answers = [
            key for key, it in game.letters.items() if it.reader.startswith(NOT_PLAYED) and not it.read
        ]
        if answers[ANSWERS_LEFT_WAITING:]:
            return [{"do": "write_back", "letter": answers[0], "text": LAST_WORDS}]
        if used := [alert["id"] for alert in alerts(game) if alert["code"] == "used"][:-1]:
            return [{"do": "dismiss", "alert": alert} for alert in used]
        waiting = [request for request in requests(game) if request["status"] == "open"]
        return [
            {"do": "answer", "request": old["id"], "yes": self._chance.random() < 0.5}
            | {"player": old["player"], "what": old["what"]}
            for old in waiting[:-REQUESTS_LEFT_WAITING]
        ]


SHOW = Show(
    game_text,
    SimulatedCast,
    "An invented steamer with a cast of twelve, who write, bribe and fight while staff spin a plot. "
    "Nobody plays Lady Ada Thorne: click her name to join in, or run the desk.",
)
