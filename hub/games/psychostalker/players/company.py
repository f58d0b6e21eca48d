"""All the simulated players of one round, taking turns on a clock of their own."""

from heapq import heappop, heappush
from random import Random

from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.body import Body, Ground
from hub.games.psychostalker.players.meeting import meet
from hub.games.psychostalker.players.stalker import Stalker
from hub.games.psychostalker.players.victim import Victim
from hub.games.psychostalker.players.zombie import Zombie

STARTLE_S = 2


class Player:
    """One simulated player. Each turn is taken in the role that the game now gives them."""

    def __init__(self, body: Body, clues_lead_to: str | None) -> None:
        self.body = body
        self.due = 0.0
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
    """Gives the players their turns. The same game and seed give the same moves, in memory or on a hub."""

    def __init__(self, ground: Ground, seed: str) -> None:
        self.now = 0.0
        """When the next turn is taken, in seconds from their first."""
        self._ground = ground
        self._dice = Random(seed)
        self._players: dict[str, Player] = {}
        self._turns: list[tuple[float, str]] = []
        """A heap of times and players. An entry is dead once its player is due at another time."""
        self._resting: set[str] = set()
        """Those who are out of play, and have no turn until a correction brings them back."""
        self._setup: object = None
        wand = ground.game.venue.wand
        self._clues_lead_to = ground.game.spots[wand].at if wand else None

    def turn(self) -> None:
        """Let one player do one thing. The game must be running."""
        self._admit()
        if (player := self._next()) is None:
            return
        before = player.body.me
        self._put_off(player, self.now + player.turn(self.now))
        if before.role != "zombie" and player.body.me.at != before.at and self._is_hunt_on():
            self._meet(player)
        if player := self._next():
            self.now = max(self.now, player.due)

    def _admit(self) -> None:
        """Give a turn to whoever has joined, or has come back into play."""
        game = self._ground.game
        if game.setup is not self._setup:
            self._setup = game.setup
            self._resting |= game.people.keys() - self._players.keys()
            for known in self._players.values():
                known.body.venue = game.venue
        if not self._resting:
            return
        for name in sorted(name for name in self._resting if name in game.people and game.in_play(name)):
            self._resting.remove(name)
            player = self._players.setdefault(
                name, Player(Body(self._ground, name, self._dice), self._clues_lead_to)
            )
            self._put_off(player, self.now + player.body.about(habits.HANDLE_S))

    def _put_off(self, player: Player, due: float) -> None:
        player.due = due
        heappush(self._turns, (due, player.body.player))

    def _next(self) -> Player | None:
        game = self._ground.game
        while self._turns:
            due, name = self._turns[0]
            if name not in game.people or not game.in_play(name):
                self._resting.add(name)
            elif self._players[name].due == due:
                return self._players[name]
            heappop(self._turns)
        return None

    def _is_hunt_on(self) -> bool:
        game = self._ground.game
        # On a hub the players run faster than its clock, which is what the rules go by.
        return self.now >= (game.setup.house.head_start_s or habits.HEAD_START_S) and not game.head_start

    def _meet(self, comer: Player) -> None:
        """Let whoever has just come meet those of the other side who are there."""
        role, at = comer.body.me[:2]
        if role == "zombie" or comer.body.here not in habits.CATCHES:
            return
        game = self._ground.game
        if role == "stalker":
            there = sorted(name for name, it in game.people.items() if it.at == at and it.role == "victim")
            pairs = [(name, comer.body.player) for name in self._dice.sample(there, len(there))]
        else:
            pairs = [(comer.body.player, him) for him in game.venue.stalkers if game.people[him].at == at]
        for name, him in pairs:
            game = self._ground.game
            if game.cannot_act(name, him) or game.people[name].role != "victim" or name not in self._players:
                continue
            victim, stalker = self._players[name], self._players[him]
            retreating = game.retreat_of(him) is not None
            meet(victim.body, stalker.body, retreating, stalker.stalker.lurking)
            if not retreating:
                victim.victim.frighten(self.now)
                self._put_off(victim, self.now + STARTLE_S)
                self._put_off(stalker, min(stalker.due, self.now + 2 * STARTLE_S))
