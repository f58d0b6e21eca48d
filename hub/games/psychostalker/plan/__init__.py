"""A fresh set-up for PsychoStalker that can always be solved. docs/rehearsal.md describes it."""

from collections.abc import Container
from dataclasses import dataclass
from random import Random

from hub.games.psychostalker.cast import patched
from hub.games.psychostalker.evening.turns import hunting_at, next_hunt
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


def make_plan(
    setup: Chase, seed: int, depth: int | None = None, move_wand: bool = False, side_locks: bool = True
) -> Plan:
    """Hide every prop afresh. Without `side_locks`, the locks that the depth does not need lie loose.

    Raises PfahlerError, with what would help, if there is no such plan.
    """
    filed, notes = setup, []
    if hunt := _other_hunt(setup, seed, move_wand):
        setup = patched(setup, hunting_at(setup, hunt))
        notes.append(f"The wand goes to {setup.name_of(hunt, 'places')}, with the clues that lead there.")
    venue = venue_of(setup)
    building, dice = Building(venue), Random(f"plan {seed}")
    locks = [venue.makes[lock] for lock in venue.of_kind["lock"]]
    _check_that_anything_can_be_planned(building, locks)
    depth = deepest(building, locks, USUAL_DEPTH) if depth is None else depth
    chain = _chain(building, locks, depth, dice, side_locks)
    scatter = Scatter(building, chain, dice)
    scatter.hide_keys()
    scatter.hang_locks()
    scatter.hide_weapons()
    scatter.hang_clues()
    if not hunt:
        notes += _hide_wand(venue, scatter, move_wand and not venue.hunts)
    if chain.spare and not side_locks:
        notes.append("The locks that the way out does not need lie loose, for the zombies.")
    elif chain.spare:
        notes.append("A lock that fits on no door without spoiling the plan lies loose, for the zombies.")
    spots = venue.as_filed() | scatter.spots
    reach = Reach(venue, spots)
    if lost := reach.lost(spots):
        why = reach.explain(lost[0], spots, verb="would be")
        raise PfahlerError(f"No plan can be solved: {why}. Join that place to the others, or delete it.")
    return Plan(seed, chain.makes, spots, _patch(filed, spots, venue.boxed), notes)


def _other_hunt(setup: Chase, seed: int, move: bool) -> str | None:
    """Return the listed hiding place that the wand is to move to, if any."""
    here = venue_of(setup).hunt
    hunt = next_hunt(setup, [here] if move else [], Random(f"hunt {seed}"))
    return None if hunt == here else hunt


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


def _chain(building: Building, locks: list[str], depth: int, dice: Random, side_locks: bool) -> Chain:
    if depth < 1:
        raise PfahlerError("Every exit starts locked, so the depth is at least 1.")
    if depth <= DEEPEST:
        # The search that `limits` runs comes second, so that no seed is refused a depth that it promised.
        for search in (dice, Random(0)):
            if chain := best_chain(building, locks, depth, search, side_locks):
                return chain
    raise PfahlerError(why_not(building, locks, depth))


def _hide_wand(venue: Venue, scatter: Scatter, move: bool) -> list[str]:
    setup, wand = venue.setup, venue.wand
    if wand is None or not setup.extended:
        return []
    outside = sorted(venue.outside & Reach(venue, scatter.spots).places.keys())
    was, name = setup.props[wand].at, venue.name(wand, "props")
    has_trail = bool(venue.hunts) or any(setup.props[clue].text for clue in venue.clues)
    if was in outside and has_trail and not move:
        return [sentence(f"{name} stays at {venue.name(was, 'places')}, since the clues lead there.")]
    scatter.hide_wand(wand, [place for place in outside if place != was] or outside)
    if (now := scatter.spots[wand].at) == was:
        return []
    return [sentence(f"{name} goes to {venue.name(now, 'places')}. Write clues that lead there.")]


def _patch(setup: Chase, spots: dict[str, Spot], boxed: Container[str]) -> Document:
    moved = {
        prop: {"at": spot.at, "on": spot.on}
        for prop, spot in spots.items()
        if prop not in boxed and (spot.at, spot.on) != (setup.props[prop].at, setup.props[prop].on)
    }
    return {"props": moved} if moved else {}
