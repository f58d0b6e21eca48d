"""All the players of one game, taking turns on a clock of their own."""

from random import Random

from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.body import Body, Ground
from hub.games.psychostalker.players.meeting import meet
from hub.games.psychostalker.players.stalker import Stalker
from hub.games.psychostalker.players.victim import Victim
from hub.games.psychostalker.players.zombie import Zombie

STARTLE_S = 2


class Player:
    """One body, with a mind for each role. Which one acts is the game's to say, turn by turn."""

    def __init__(self, body: Body, clues_lead_to: str | None, due: float) -> None:
        self.body = body
        self.due = due
        self.victim = Victim(body, clues_lead_to)
        self.zombie = Zombie(body)
        self.stalker = Stalker(body)

    def turn(self, now: float) -> float:
        match self.body.me.role:
            case "victim":
                return self.victim.turn(now)
            case "zombie":
                return self.zombie.turn(now)
        return self.stalker.turn(now)


class Company:
    """With the same game and seed they do the same, on whatever ground."""

    def __init__(self, ground: Ground, seed: str) -> None:
        self.now = 0.0
        """When the next turn is taken, in seconds from their first."""
        self._ground = ground
        self._dice = Random(seed)
        self._players: dict[str, Player] = {}
        artifact = ground.game.venue.artifact
        self._clues_lead_to = ground.game.spots[artifact].at if artifact else None

    def turn(self) -> None:
        """Let one player do one thing. The game must be running."""
        playing = self._playing()
        player = min(playing, key=lambda each: each.due)
        was_at = player.body.me.at
        player.due = self.now + player.turn(self.now)
        if player.body.me.at != was_at and self.now >= habits.HEAD_START_S:
            self._meet(player, playing)
        self.now = max(self.now, min(each.due for each in playing))

    def _playing(self) -> list[Player]:
        game = self._ground.game
        playing = [name for name in sorted(game.people) if game.in_play(name)]
        for name in playing:
            if name not in self._players:
                body = Body(self._ground, name, self._dice)
                self._players[name] = Player(
                    body, self._clues_lead_to, self.now + body.about(habits.HANDLE_S)
                )
        return [self._players[name] for name in playing]

    def _meet(self, comer: Player, playing: list[Player]) -> None:
        stalker, at = self._players[self._ground.game.stalker], comer.body.me.at
        if stalker.body.me.at != at or comer.body.here not in habits.CATCHES:
            return
        for player in self._dice.sample(playing, len(playing)) if comer is stalker else [comer]:
            game, me = self._ground.game, player.body.me
            if game.phase == "running" and me.role == "victim" and me.at == at:
                retreating = game.retreat is not None
                meet(player.body, stalker.body, retreating, stalker.stalker.lurking)
                if not retreating:
                    player.victim.frighten(self.now)
                    player.due = self.now + STARTLE_S
                    stalker.due = min(stalker.due, self.now + 2 * STARTLE_S)
