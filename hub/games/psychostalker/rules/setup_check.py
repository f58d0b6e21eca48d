"""The set-up check, on things as they stand. An error stops the start, and a warning does not."""

from collections.abc import Iterator

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.traps import inner_locks, traps
from hub.rules.enrolment import untagged
from hub.rules.game import Problem
from hub.rules.verdict import sentence

MOST_NAMED = 5


def errors(game: ChaseRound) -> Iterator[Problem]:
    yield from _cast(game)
    yield from _locks(game)
    for prop in game.reach.lost(game.spots):
        fix = "Move it, or what bars the way." if game.venue.site(game.spots[prop]) else "Place it."
        yield Problem("irretrievable", f"{sentence(game.reach.explain(prop, game.spots))}. {fix}")
    if game.setup.extended:
        yield from _quest(game)


def _cast(game: ChaseRound) -> Iterator[Problem]:
    stalkers = sum(person.role == "stalker" for person in game.people.values())
    if stalkers != (wanted := game.setup.house.stalkers):
        has = "1 stalker" if stalkers == 1 else f"{stalkers or 'no'} stalkers"
        give = f"""Give {"one player" if wanted == 1 else f"{wanted} players"} role = "stalker\""""
        instead = f", or set house.stalkers = {stalkers}" if stalkers else ""
        yield Problem("one_stalker", f"The game has {has}. {give}{instead}.")
    elif spare := [game.venue.name(it, "nodes") for it in game.venue.gloves if not game.venue.wearer(it)]:
        yield Problem(
            "no_wearer", f'No stalker wears {_some(spare)}. Give each glove a stalker as its "wearer".'
        )
    victims, weapons = len(game.victims_left()), len(game.venue.of_kind["weapon"])
    if not victims:
        yield Problem("no_victims", 'Nobody is a victim. Give at least one player role = "victim".')
    if weapons < victims:
        yield Problem(
            "too_few_weapons",
            f"There must be a weapon for each victim: {victims}, and not {weapons}. Add {victims - weapons}.",
        )


def _locks(game: ChaseRound) -> Iterator[Problem]:
    venue = game.venue
    if not venue.exits:
        yield Problem("no_exit", 'There is no exit. Add a door that leads "to" an outside place.')
    for door in sorted(venue.exits):
        if not game.doorways[door].locked:
            fix = "Take the key off its lock." if game.doorways[door].key else "Hang a lock on it."
            yield Problem("exit_unlocked", f"Every exit starts locked, and {game.which(door)} is not. {fix}")
    for lock in venue.of_kind["lock"]:
        if (make := venue.makes[lock]) not in venue.keys:
            yield Problem("no_key", f'No key fits {game.what(lock)}. Add a key with make = "{make}".')


def _quest(game: ChaseRound) -> Iterator[Problem]:
    venue = game.venue
    if venue.wand is None:
        yield Problem("no_artifact", 'Extended play needs the wand. Add a prop with kind = "artifact".')
    elif (at := game.spots[venue.wand].at) and at not in venue.outside:
        yield Problem(
            "artifact_inside",
            sentence(f"{game.what(venue.wand)} is inside, at {game.where(at)}. Hide it at an outside place."),
        )
    if not venue.of_kind["clue"]:
        yield Problem("no_clues", 'Nothing points to the wand. Add a prop with kind = "clue".')
    elif not venue.clues:
        places = _some([game.where(place) for place in venue.hunts])
        yield Problem("no_clues", f"No clue leads to where the wand is. Hide it at one of: {places}.")


def warnings(game: ChaseRound) -> Iterator[Problem]:
    setup, venue = game.setup, game.venue
    if unsigned := [game.who(victim) for victim in game.victims_left() if victim not in venue.signs]:
        yield Problem(
            "no_sign", f'There is no exit sign for {_some(unsigned)}. Add a prop with kind = "sign".'
        )
    if len({floor for place in setup.places.values() if place.kind == "room" for floor in place.floors}) < 2:
        yield Problem(
            "no_retreat",
            "The rooms are not on two floors, so a stalker who is hit may have none to retreat to. "
            f"He then recovers by his button or phone, or after {setup.house.retreat_max_s:g} s.",
        )
    if trapping := traps(venue, {door for door, doorway in game.doorways.items() if doorway.locked}):
        yield Problem(
            "trap",
            f"A victim can walk into {_some([game.where(place) for place in trapping])} by the back of a "
            'locked door, and cannot get out. Swap that door\'s "from" and "to", or move its lock.',
        )
    for lock in inner_locks(game.reach, game.spots):
        yield Problem(
            "key_trap",
            sentence(
                f"{game.what(lock)} hangs behind another lock of its make, so a key that is left on it "
                f'can be shut in for good. Move it, or add a key with make = "{venue.makes[lock]}".'
            ),
        )
    if setup.extended and (blank := [game.what(c) for c in venue.of_kind["clue"] if not setup.props[c].text]):
        yield Problem("blank_clue", f'Nothing is written on {_some(blank)}. Give each clue a "text".')
    if venue.wand and venue.hunt in venue.hunts and game.spots[venue.wand].at not in (None, venue.hunt):
        yield Problem(
            "wrong_hunt",
            f"This round's clues lead to {game.where(venue.hunt or '')}. Move the wand back there.",
        )
    house = setup.house
    if house.round_s is not None and house.head_start_s >= house.round_s:
        yield Problem(
            "all_head_start",
            "The head start is as long as the round, so nobody can be killed. Both are in seconds: "
            "for half an hour, set round_s = 1800.",
        )
    if setup.nodes and (bare := [setup.name_of(thing) for thing in untagged(game)]):
        yield Problem("untagged", f"There is no tag for {_some(bare)}. Enrol tags, or play these by phone.")


def needs_tag(game: ChaseRound, thing: str) -> bool:
    """Return whether a thing needs a tag.

    The wand does not, nor do the badge and sign of one who sits out.
    """
    player = game.setup.props[thing].owner if thing in game.setup.props else thing
    return thing != game.venue.wand and (player is None or game.people[player].role != "gone")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
