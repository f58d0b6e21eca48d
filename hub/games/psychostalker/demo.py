"""The demo's chase: the rehearsal's players, tapping at the simulated nodes, faster than life."""

from typing import cast

from hub.demo.stage import Show, Stage
from hub.games.psychostalker.plan import make_plan
from hub.games.psychostalker.players.company import Company
from hub.games.psychostalker.rehearsal.chase_file import chase_in
from hub.games.psychostalker.rehearsal.run_through import RunThrough
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.rules.spec import spec_of
from hub.rules.verdict import Input
from props.gamefile import Source
from props.gamefile.edits import rewrite

MOST_AUDITIONS = 200
LONGEST_OPENING_S = 4 * 60
LONGEST_STORY_S = 24 * 60
GOOD_STORY = {"killed": 2, "hit": 1, "escaped": 1, "stalker_slain": 1}

OPENING_S = 10
STORY_S = 120
SLOWEST = 5
BIG_MOMENTS = ("attach", "kill", "hit")
LINGER_S = 1.0


class Nodes:
    """The players' ground. What a reader can take is tapped, and the rest goes by phone."""

    def __init__(self, stage: Stage) -> None:
        self.big_moments = 0
        self._stage = stage

    @property
    def game(self) -> ChaseRound:
        return cast(ChaseRound, self._stage.game)

    def do(self, given: Input, player: str) -> None:
        self.big_moments += given["do"] in BIG_MOMENTS
        stalker = given.get("stalker") or self.game.stalker
        node, things = self._as_taps(given, stalker)
        if node and self._stage.can_tap(node, *things):
            for thing in things:
                self._stage.tap(node, thing, given.get("side", "near"))
        else:
            # A hit counts at once only when the stalker owns up to it.
            self._stage.send(given, stalker if given["do"] == "hit" else player)

    def _as_taps(self, given: Input, stalker: str) -> tuple[str | None, list[str]]:
        venue = self.game.venue
        match given:
            case {"do": "pass", "door": door, "player": player, "side": side}:
                me = self.game.people[player]
                gets_out = door in venue.exits and side == "near" and me.role == "victim" and not me.escaped
                return door, [(gets_out and venue.signs.get(player)) or player]
            case {"do": "arrive", "at": at, "player": player}:
                return self._station(at), [player]
            case {"do": "attach", "door": door, "prop": key}:
                return door, [key]
            case {"do": "take", "prop": prop, "player": player} if prop == venue.wand:
                return next(iter(venue.wands), None), [player]
            case {"do": "take" | "drop", "prop": prop, "player": player}:
                lies_about = not given.get("on") and not self.game.spots[prop].on
                return self._station(self.game.people[player].at) if lies_about else None, [prop, player]
            case {"do": "kill", "player": victim}:
                return next((it for it in venue.gloves if venue.wearer(it) == stalker), None), [victim]
            case {"do": "touch"}:
                return next(iter(venue.wands), None), [stalker]
        return None, []

    def _station(self, place: str) -> str | None:
        return next((node for node, listed in self.game.setup.nodes.items() if listed.at == place), None)


class Chasers:
    """They play the best of a few rehearsed games over again, until the visitor changes something."""

    def __init__(self, stage: Stage, seed: int) -> None:
        self._ground = Nodes(stage)
        luck, story = audition(self._ground.game, seed)
        self._company = Company(self._ground, luck)
        self._opening_ends = min(story.times("unlocked"), default=0)
        self._speed = max(SLOWEST, (story.seconds - self._opening_ends) / STORY_S)

    def play(self) -> float:
        began, moments = self._company.now, self._ground.big_moments
        self._company.turn()
        speed = max(self._speed, self._opening_ends / OPENING_S if began < self._opening_ends else 0)
        return (self._company.now - began) / speed + LINGER_S * (self._ground.big_moments > moments)


def audition(game: ChaseRound, seed: int) -> tuple[str, RunThrough]:
    """Return the first luck that gives a short game with a good story, or else the nearest to one."""
    tried = []
    for number in range(MOST_AUDITIONS):
        run = RunThrough(game, luck := f"demo {seed} {number}").play(LONGEST_OPENING_S)
        # The opening is hurried, so nothing must happen in it that the visitor would be sorry to miss.
        opens_well = bool(run.times("unlocked")) and not run.deaths
        if opens_well or number == 0:
            run.play(LONGEST_STORY_S)
            lacks = sum(len(run.times(code)) < least for code, least in GOOD_STORY.items()) + (not opens_well)
            tried.append((run.winner is None, lacks, number, luck, run))
            if not lacks:
                break
    return min(tried)[-2:]


def _sample() -> Source:
    return cast(Source, spec_of("psychostalker").read_sample())


def _planned_afresh(seed: int) -> str:
    source = _sample()
    return rewrite(source.text, make_plan(chase_in(source, "planned"), seed).patch)


SHOW = Show(
    game_text=lambda: _sample().text,
    troupe=Chasers,
    about="Simulated players are chased through an invented Pfahler, about ten times faster than life. "
    "Their taps go through the real node program and a real broker. For sound, open Cues.",
    again=_planned_afresh,
)
