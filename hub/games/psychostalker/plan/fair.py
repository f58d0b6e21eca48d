"""The search for the set-up in which simulated victims win a given share of the games."""

from collections.abc import Generator, Iterator, Sequence
from functools import cache
from itertools import product
from math import log
from typing import Any, NamedTuple

from hub.games.psychostalker.cast import patched, recast
from hub.games.psychostalker.model import MOST_STALKERS, Chase
from hub.games.psychostalker.plan import USUAL_DEPTH, Plan, make_plan
from hub.games.psychostalker.plan.belief import Belief, Traits, log_odds
from hub.games.psychostalker.rehearsal.rehearse import Workers
from hub.games.psychostalker.rehearsal.report import Outcome, report
from hub.games.psychostalker.rules.venue import venue_of
from hub.rules import new_game
from props.errors import PfahlerError
from props.gamefile.edits import diff
from props.gamefile.fields import Document

HEAD_STARTS_S = (30, 90, 180, 300, 420)
DEEPEST_TRIED = 5
BATCH = 8
EXPLORING = 0.4
"""The part of the search that prefers set-ups about which little is known."""
NEAR_ENOUGH = 0.15


class Effort(NamedTuple):
    """How much one stage plays. Work is counted and not timed, so a seed gives one result on any machine."""

    least_games: int
    most_games: int
    work: float
    """Seconds of play, times the players."""

    def done(self, played: Sequence[tuple[int, Outcome]]) -> float:
        """Return how much of it is spent, from 0 to 1, by these games with their numbers of players."""
        work = sum(players * outcome.seconds for players, outcome in played)
        return min(1, len(played) / self.least_games, max(len(played) / self.most_games, work / self.work))


SEARCHING = Effort(least_games=80, most_games=400, work=3_700_000)
CHECKING = Effort(least_games=64, most_games=200, work=2_700_000)


class Choice(NamedTuple):
    stalkers: int
    depth: int
    side_locks: bool
    head_start_s: int


class Fair(NamedTuple):
    wanted: float
    choice: Choice
    setup: Chase
    plan: Plan
    patch: Document
    """The edit that turns the given set-up into `setup`."""
    searched: int
    """How many games the search played."""
    report: dict[str, Any]
    """A rehearsal of `setup`, with other luck than the search had."""

    @property
    def is_near(self) -> bool:
        return bool(abs(self.report["wins"]["victims"]["share"] - self.wanted) <= NEAR_ENOUGH)


class _Options:
    """The set-ups that can be chosen. Each is made when it is first needed."""

    def __init__(self, setup: Chase, seed: int, depth: int | None, due: Sequence[str], move: bool) -> None:
        self._setup, self._seed, self._move = setup, seed, move
        self.playing = [player for player, listed in setup.players.items() if listed.role != "out"]
        if len(self.playing) < 2:
            raise PfahlerError("A fair game needs a stalker and a victim. Add the players first.")
        listed = (*venue_of(setup).stalkers, *due, *self.playing)
        self._stalkers = [player for player in dict.fromkeys(listed) if player in self.playing]
        self.planned = cache(self._planned)
        limit = setup.house.round_s
        head_starts = [s for s in HEAD_STARTS_S if limit is None or 3 * s <= limit] or [0]
        numbers = range(1, min(len(self.playing) // 2, MOST_STALKERS) + 1)
        self.choices = [
            Choice(stalkers, *layout, head_start)
            for stalkers, layout, head_start in product(numbers, list(self._layouts(depth)), head_starts)
        ]

    def _layouts(self, only: int | None) -> Iterator[tuple[int, bool]]:
        for depth in range(1, DEEPEST_TRIED + 1) if only is None else [only]:
            try:
                (_, locked), (_, loose) = self.planned(1, depth, True), self.planned(1, depth, False)
            except PfahlerError:
                if depth in (1, only):
                    raise
                return
            yield depth, True
            if _hung(loose) < _hung(locked):
                yield depth, False

    def _planned(self, stalkers: int, depth: int, side_locks: bool) -> tuple[Chase, Plan]:
        setup = recast(self._setup, self._stalkers[:stalkers], self.playing)
        plan = make_plan(setup, self._seed, depth, self._move, side_locks)
        if errors := new_game(setup := patched(setup, plan.patch)).check().errors:
            raise PfahlerError(*(error.message for error in errors))
        return setup, plan

    def setup(self, choice: Choice) -> Chase:
        return patched(self.planned(*choice[:3])[0], {"house": {"head_start_s": choice.head_start_s}})

    def traits(self, choice: Choice) -> Traits:
        layout = f"{choice.depth} {choice.side_locks}"
        return {
            "any": 1,
            "outnumbering": log((len(self.playing) - choice.stalkers) / choice.stalkers / 6),
            "head start": (choice.head_start_s - 90) / 300,
            "depth": choice.depth - USUAL_DEPTH,
            f"layout {layout}": 1,
            f"stalkers {choice.stalkers}": 1,
            f"both {layout} {choice.stalkers}": 1,
        }


def _hung(plan: Plan) -> int:
    return sum(spot.on is not None for spot in plan.spots.values())


def _first_belief(traits: Sequence[Traits]) -> Belief:
    """Guesses to begin from: victims gain by their number and their head start, and lose by the depth."""
    guesses = {"any": (0, 2.5), "outnumbering": (3, 1.2), "head start": (0.8, 0.5), "depth": (-0.5, 0.4)}
    return Belief({trait: guesses.get(trait, (0, 0.4)) for each in traits for trait in each})


def _dullness(choice: Choice) -> float:
    """Return a penalty that, among equally fair set-ups, favours depth, hung locks and little waiting."""
    shallowness = max(0, USUAL_DEPTH - choice.depth)
    return 0.02 * shallowness + 0.01 * (not choice.side_locks) + abs(choice.head_start_s - 90) / 10_000


def search(
    setup: Chase,
    wanted: float = 0.5,
    seed: int = 0,
    *,
    depth: int | None = None,
    due: Sequence[str] = (),
    move_wand: bool = False,
    cores: int | None = None,
    gently: bool = False,
) -> Generator[float | Fair, None, None]:
    """Yield the progress from 0 to 1, and last of all the result. Closing the generator stops the work.

    `wanted` is the victims' share. Further stalkers are taken from the victims, first those who are `due`.
    Raises PfahlerError if the set-up cannot be planned or played.
    """
    options = _Options(setup, seed, depth, due, move_wand)
    traits = {choice: options.traits(choice) for choice in options.choices}
    belief, aim = _first_belief(list(traits.values())), log_odds(min(max(wanted, 0.03), 0.97))
    part = SEARCHING.work / (SEARCHING.work + CHECKING.work)

    def promise(choice: Choice) -> float:
        mean, spread = belief.odds(traits[choice])
        return abs(mean - aim) - 0.3 * spread + 4 * _dullness(choice)

    def fitness(choice: Choice) -> float:
        return belief.miss(traits[choice], wanted) + _dullness(choice)

    with Workers(BATCH, cores, gently) as workers:
        tried: list[tuple[int, Outcome]] = []
        while (done := SEARCHING.done(tried)) < 1:
            yield done * part
            choice = min(traits, key=promise if done < EXPLORING else fitness)
            batch = list(workers.play(options.setup(choice), f"search {seed} {len(tried)}", BATCH))
            belief.learn(traits[choice], sum(outcome.winner == "victims" for outcome in batch), BATCH)
            tried += [(len(options.playing), outcome) for outcome in batch]
        best = min(traits, key=fitness)
        chosen = options.setup(best)
        checked: list[tuple[int, Outcome]] = []
        while (done := CHECKING.done(checked)) < 1:
            yield part + done * (1 - part)
            batch = list(workers.play(chosen, f"check {seed} {len(checked)}", BATCH))
            checked += [(len(options.playing), outcome) for outcome in batch]
    figures = report(chosen, seed, [outcome for _, outcome in checked])
    plan = options.planned(*best[:3])[1]
    yield Fair(wanted, best, chosen, plan, diff(setup.document(), chosen.document()), len(tried), figures)


def describe(fair: Fair) -> list[str]:
    """Return the result in sentences."""
    setup, choice, figures = fair.setup, fair.choice, fair.report
    names = ", ".join(setup.name_of(stalker, "players") for stalker in venue_of(setup).stalkers)
    victims = sum(player.role == "victim" for player in setup.players.values())
    hung = sum(prop.kind == "lock" and prop.on is not None for prop in setup.props.values())
    won = figures["wins"]["victims"]
    told = [
        f"Stalkers: {choice.stalkers} ({names}). Victims: {victims}. Head start: {choice.head_start_s} s. "
        f"Keys to find in a row: {choice.depth}. Locks on doors: {hung}.",
        f"The victims win {won['share']:.0%} of the rounds "
        f"(95% interval: {won['low']:.0%} to {won['high']:.0%}).",
    ]
    if length := figures["length_s"]:
        minutes = {name: round(s / 60) for name, s in (length | figures["median_length_s"]).items()}
        told.append(
            "A round lasts about {median} min (95% interval: {low} to {high} min), "
            "and {p10} to {p90} min in 8 rounds of 10.".format_map(minutes)
        )
    if not fair.is_near:
        told.append(f"That is the nearest to {fair.wanted:.0%} that was found. {_remedy(fair)}")
    told.append(
        f"The figures come from a model: {figures['games']} rounds by simulated players, "
        f"with other luck than the {fair.searched} that the search played. Real players will differ."
    )
    return told


def _remedy(fair: Fair) -> str:
    if fair.report["wins"]["victims"]["share"] < fair.wanted:
        return "To help the victims, bring more of them, allow more time, or play a normal game."
    return "To help the stalkers, add locks of new makes, set a time limit, or play an extended game."
