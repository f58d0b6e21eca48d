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
        if player.body.me.at != was_at and self._is_hunt_on():
            self._meet(player, playing)
        self.now = max(self.now, min(each.due for each in playing))

    def _playing(self) -> list[Player]:
        game = self._ground.game
        playing = sorted(filter(game.in_play, game.people))
        for name in playing:
            if name not in self._players:
                body = Body(self._ground, name, self._dice)
                self._players[name] = Player(
                    body, self._clues_lead_to, self.now + body.about(habits.HANDLE_S)
                )
        return [self._players[name] for name in playing]

    def _is_hunt_on(self) -> bool:
        game = self._ground.game
        # On a hub the players run faster than its clock, which is what the rules go by.
        return self.now >= (game.setup.house.head_start_s or habits.HEAD_START_S) and not game.head_start

    def _meet(self, comer: Player, playing: list[Player]) -> None:
        """Let whoever has just come meet those of the other side who are there."""
        if comer.body.here not in habits.CATCHES:
            return
        at, stalkers = comer.body.me.at, self._ground.game.stalkers_left()
        if comer.body.player in stalkers:
            pairs = [(player, comer) for player in self._dice.sample(playing, len(playing))]
        else:
            pairs = [(comer, self._players[s]) for s in stalkers if self._players[s].body.me.at == at]
        for player, stalker in pairs:
            game, me, him = self._ground.game, player.body.me, stalker.body.player
            if game.phase == "running" and me.role == "victim" and me.at == at and game.in_play(him):
                retreating = game.retreat_of(him) is not None
                meet(player.body, stalker.body, retreating, stalker.stalker.lurking)
                if not retreating:
                    player.victim.frighten(self.now)
                    player.due = self.now + STARTLE_S
                    stalker.due = min(stalker.due, self.now + 2 * STARTLE_S)
