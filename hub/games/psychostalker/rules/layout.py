"""Bringing the tables in line with the set-up, at the outset and after any edit.

What an edit does not mention stays as play has left it, unless it has lost its footing.
"""

from collections.abc import Callable
from typing import Any

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.carrying import MOVED_BY_ZOMBIES
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.moving import report_stranded, set_doorway
from hub.games.psychostalker.rules.reach import Reach
from hub.games.psychostalker.rules.rows import Doorway, Person, Role, Spot
from hub.games.psychostalker.rules.venue import venue_of
from hub.rules.tables import Table

_ROLES: dict[str, Role] = {"stalker": "stalker", "victim": "victim", "out": "gone"}


def follow_setup(game: ChaseRound, before: Chase | None) -> None:
    had: frozenset[str] = frozenset()
    if before and game.phase != "setup":
        venue = venue_of(before)
        had = venue.sought.difference(Reach(venue, game.spots).lost(game.spots))
    _follow_players(game, before)
    _follow_props(game, before)
    _forget_what_is_gone(game)
    game.reach = Reach(game.venue, game.spots)
    if lost := [prop for prop in game.reach.lost(game.spots) if prop in had]:
        report_stranded(game, game.reach, lost, {})


def _follow_players(game: ChaseRound, before: Chase | None) -> None:
    setup = game.setup
    _keep(game.people, lambda player, _: player in setup.players)
    for player, listed in setup.players.items():
        person = game.people.get(player) or Person(_ROLES[listed.role], setup.start)
        if before and player in before.players and before.players[player].role != listed.role:
            person = person._replace(role=_ROLES[listed.role], died=None)
        strayed = person.at not in setup.places or (person.role == "stalker" and setup.is_outside(person.at))
        at = setup.start if strayed or game.phase == "setup" else person.at
        left_by = person.left_by if person.left_by in setup.doors else None
        game.people.put(
            player, person._replace(at=at, floor=game.venue.floor(at, person.floor), left_by=left_by)
        )


def _follow_props(game: ChaseRound, before: Chase | None) -> None:
    setup, filed = game.setup, game.venue.as_filed()
    refiled = {
        prop for prop in setup.props if before is None or _filing(before, prop) != _filing(setup, prop)
    }
    spots = {
        prop: _grounded(game, prop, filed[prop] if prop in refiled else game.spots[prop]) for prop in filed
    }
    doorways = {door: Doorway(open=game.doorways.get(door, Doorway()).open) for door in setup.doors}
    # Locks hang before keys do, and what the edit names wins a door over what was there.
    for prop in sorted(game.venue.makes, key=lambda p: (game.venue.kinds[p] == "key", p not in refiled)):
        if door := spots[prop].on:
            if hung := _hung(game, doorways[door], prop):
                doorways[door] = hung
            else:
                spots[prop] = spots[prop].put(at=setup.doors[door].from_)

    _keep(game.spots, lambda prop, _: prop in spots)
    _keep(game.doorways, lambda door, _: door in doorways)
    holds: dict[str, list[str]] = {player: [] for player in game.people}
    for prop, spot in sorted(spots.items()):
        game.spots.put(prop, spot)
        if spot.holder and game.venue.kinds[prop] != "sign":
            holds[spot.holder].append(prop)
    for player, held in holds.items():
        game.people.change(player, holds=tuple(held))
    for door, doorway in doorways.items():
        set_doorway(game, door, doorway)


def _filing(setup: Chase, prop: str) -> tuple[object, ...] | None:
    listed = setup.props.get(prop)
    return (
        (listed.kind, listed.at, listed.on, listed.owner, prop in venue_of(setup).boxed) if listed else None
    )


def _grounded(game: ChaseRound, prop: str, spot: Spot) -> Spot:
    """Return the spot, or the start if an edit has removed its place, door or holder."""
    setup = game.setup
    if owner := setup.props[prop].owner:
        door = game.people[owner].left_by
        return spot._replace(on=door, holder=None if door else owner)
    if spot.holder:
        stays = spot.holder in game.people and _may_keep(game, spot.holder, prop)
    else:
        stays = spot.on in setup.doors if spot.on else spot.at is None or spot.at in setup.places
    return spot if stays else spot.put(at=setup.start)


def _may_keep(game: ChaseRound, player: str, prop: str) -> bool:
    role = game.people[player].role
    return game.in_play(player) and (role == "zombie" or game.venue.kinds[prop] not in MOVED_BY_ZOMBIES)


def _hung(game: ChaseRound, doorway: Doorway, prop: str) -> Doorway | None:
    """Return the door with this lock or key on it, if it can go there."""
    makes = game.venue.makes
    if game.venue.kinds[prop] == "lock":
        return None if doorway.lock else doorway._replace(lock=prop)
    fits = doorway.lock and not doorway.key and makes[doorway.lock] == makes[prop]
    return doorway._replace(key=prop) if fits else None


def _forget_what_is_gone(game: ChaseRound) -> None:
    setup, victims = game.setup, set(game.victims_left())
    _keep(game.ajar, lambda door, _: door in setup.doors)
    _keep(game.carried, lambda prop, _: prop in game.spots and game.role_holding(prop) == "zombie")
    _keep(game.questions, lambda node, question: node in setup.nodes and question.prop in setup.props)
    _keep(game.denials, lambda player, _: player in setup.players)
    _keep(game.sightings, lambda _, sighting: sighting.door in setup.doors)
    _keep(
        game.claims,
        lambda _, claim: (
            claim.victim in victims
            and (claim.at is None or claim.at in setup.places)
            and (claim.prop is None or game.venue.kinds.get(claim.prop) == "weapon")
        ),
    )


def _keep(table: Table[Any], stays: Callable[[str, Any], bool]) -> None:
    for key in sorted(table):
        if not stays(key, table[key]):
            table.remove(key)
