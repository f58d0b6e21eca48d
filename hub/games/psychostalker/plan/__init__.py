"""A fresh set-up for PsychoStalker that can always be solved. docs/rehearsal.md describes it."""

from dataclasses import dataclass
from random import Random

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.plan.building import Building
from hub.games.psychostalker.plan.limits import DEEPEST, deepest, why_not
from hub.games.psychostalker.plan.locks import Chain, best_chain
from hub.games.psychostalker.plan.scatter import Scatter
from hub.games.psychostalker.rules.reach import Reach
from hub.games.psychostalker.rules.rows import Spot
from hub.games.psychostalker.rules.venue import Venue, venue_of
from hub.rules.verdict import sentence
from props.errors import PfahlerError
from props.gamefile.fields import Document

USUAL_DEPTH = 3


@dataclass(frozen=True)
class Plan:
    seed: int
    chain: list[str]
    """The makes whose keys must be found, in that order, before any exit opens."""
    spots: dict[str, Spot]
    patch: Document
    """The edit that makes the game file say so."""
    notes: list[str]

    @property
    def depth(self) -> int:
        return len(self.chain)


def make_plan(setup: Chase, seed: int, depth: int | None = None, move_artifact: bool = False) -> Plan:
    """Raises PfahlerError, with what would help, if there is no such plan."""
    venue = venue_of(setup)
    building, dice = Building(venue), Random(f"plan {seed}")
    locks = [venue.makes[lock] for lock in venue.of_kind["lock"]]
    _check_that_anything_can_be_planned(building, locks)
    depth = deepest(building, locks, USUAL_DEPTH) if depth is None else depth
    chain = _chain(building, locks, depth, dice)
    scatter = Scatter(building, chain, dice)
    scatter.hide_keys()
    scatter.hang_locks()
    scatter.hide_weapons()
    scatter.hang_clues()
    notes = _hide_artifact(venue, scatter, move_artifact)
    if chain.spare:
        notes.append("A lock that fits on no door without spoiling the plan lies loose, for the zombies.")
    spots = venue.as_filed() | scatter.spots
    reach = Reach(venue, spots)
    if lost := reach.lost(spots):
        why = reach.explain(lost[0], spots, verb="would be")
        raise PfahlerError(f"No plan can be solved: {why}. Join that place to the others, or delete it.")
    return Plan(seed, chain.makes, spots, _patch(setup, spots), notes)


def _check_that_anything_can_be_planned(building: Building, locks: list[str]) -> None:
    venue, exits = building.venue, building.exits
    problems = [
        f'No key fits the {make} lock. Add a key with make = "{make}".'
        for make in sorted(set(locks) - venue.keys.keys())
    ]
    if not any(venue.setup.doors[door].from_ in building.inside for door in exits):
        problems.append('No exit can be reached from the start. Add a door that leads "to" an outside place.')
    if len(locks) < len(exits):
        problems.append(
            f"Every exit starts locked, so there must be a lock for each: {len(exits)}, "
            f"and not {len(locks)}. Add {len(exits) - len(locks)}."
        )
    if problems:
        raise PfahlerError(*problems)


def _chain(building: Building, locks: list[str], depth: int, dice: Random) -> Chain:
    if depth < 1:
        raise PfahlerError("Every exit starts locked, so the depth is at least 1.")
    if depth <= DEEPEST:
        # The search that `limits` runs comes second, so that no seed is refused a depth that it promised.
        for search in (dice, Random(0)):
            if chain := best_chain(building, locks, depth, search):
                return chain
    raise PfahlerError(why_not(building, locks, depth))


def _hide_artifact(venue: Venue, scatter: Scatter, move: bool) -> list[str]:
    setup, artifact = venue.setup, venue.artifact
    if artifact is None or not setup.extended:
        return []
    outside = sorted(venue.outside & Reach(venue, scatter.spots).places.keys())
    was, name = setup.props[artifact].at, venue.name(artifact, "props")
    has_trail = any(setup.props[clue].text for clue in venue.of_kind["clue"])
    if was in outside and has_trail and not move:
        return [sentence(f"{name} stays at {venue.name(was, 'places')}, since the clues lead there.")]
    scatter.hide_artifact(artifact, [place for place in outside if place != was] or outside)
    if (now := scatter.spots[artifact].at) == was:
        return []
    return [sentence(f"{name} goes to {venue.name(now, 'places')}. Write clues that lead there.")]


def _patch(setup: Chase, spots: dict[str, Spot]) -> Document:
    moved = {
        prop: {"at": spot.at, "on": spot.on}
        for prop, spot in spots.items()
        if (spot.at, spot.on) != (setup.props[prop].at, setup.props[prop].on)
    }
    return {"props": moved} if moved else {}
