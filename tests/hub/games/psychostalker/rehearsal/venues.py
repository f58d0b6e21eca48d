"""Random venues, and a second opinion on a set-up that shares no code with the planner or the rules."""

from itertools import combinations
from random import Random

from props.gamefile import validate


def game(places, doors, makes, nodes=(), extended=False, victims=2):
    """`doors` maps an id to (from, to), and `makes` a make to its numbers of (locks, keys)."""
    props = {f"ball-{n}": {"kind": "weapon"} for n in range(victims)}
    for make, (locks, keys) in makes.items():
        props |= {f"lock-{make}-{n}": {"kind": "lock", "make": make} for n in range(locks)}
        props |= {f"key-{make}-{n}": {"kind": "key", "make": make} for n in range(keys)}
    if extended:
        props |= {"wand": {"kind": "artifact"}, "clue": {"kind": "clue"}}
    document = {
        "format": 1,
        "rules": "psychostalker",
        "extended": extended,
        "start": next(iter(places)),
        "places": {**places, "quad": {"kind": "outside"}, "pond": {"kind": "outside", "joins": ["quad"]}},
        "doors": {door: {"from": ends[0], "to": ends[1]} for door, ends in doors.items()},
        "nodes": {door: {"role": "door"} for door in nodes},
        "players": {"sam": {"role": "stalker"}} | {f"v{n}": {"role": "victim"} for n in range(victims)},
        "props": props,
    }
    return validate(document, "a test's game")


def corridor(rooms, makes, exits=1, **more):
    places = {"hall": {"kind": "hall"}} | {f"room-{n}": {"kind": "room"} for n in range(rooms)}
    doors = {f"door-{n}": ("hall", f"room-{n}") for n in range(rooms)}
    return game(places, doors | {f"exit-{n}": ("hall", "quad") for n in range(exits)}, makes, **more)


def random_game(seed, largest=12):
    """With loops, wings behind doors, doors hung the wrong way round, and several exits."""
    dice = Random(seed)
    places, doors = {"p0": {"kind": "hall", "floor": 1}}, {}

    def connect(one, other):
        if dice.random() < 0.2:
            places[other].setdefault("joins", []).append(one)
        else:
            doors[f"door-{len(doors)}"] = (one, other) if dice.random() < 0.9 else (other, one)

    for number in range(1, dice.randint(3, largest)):
        older = dice.choice(list(places))
        places[f"p{number}"] = {"kind": dice.choice(["room", "room", "hall"]), "floor": dice.randint(1, 2)}
        connect(older, f"p{number}")
    for _ in range(dice.randint(0, 3)):
        connect(*sorted(dice.sample(list(places), 2)))
    exits = dice.randint(1, 3)
    doors |= {f"exit-{n}": (dice.choice(list(places)), "quad") for n in range(exits)}
    makes = {f"m{n}": (dice.choice([1, 1, 2]), dice.choice([1, 1, 2])) for n in range(dice.randint(1, 5))}
    makes["m0"] = (exits, 1)
    nodes = [door for door in doors if dice.random() < 0.5]
    return game(places, doors, makes, nodes, extended=dice.random() < 0.5)


def places_open(setup, makes, start=None):
    locks = {prop.on: prop.make for prop in setup.props.values() if prop.kind == "lock" and prop.on}
    steps = [(a, b) for a, place in setup.places.items() for b in place.joins]
    steps += [(b, a) for a, b in steps] + [(door.to, door.from_) for door in setup.doors.values()]
    steps += [(d.from_, d.to) for name, d in setup.doors.items() if name not in locks or locks[name] in makes]
    reached = {start or setup.start}
    while more := {b for a, b in steps if a in reached} - reached:
        reached |= more
    return reached


def searches_to_get_out(setup, allowed=None):
    """Everybody searches everything at once, then unlocks all they can, and so on."""
    keys = [p for p in setup.props.values() if p.kind == "key" and (allowed is None or p.make in allowed)]
    makes = set()
    for searches in range(len(keys) + 1):
        reached = places_open(setup, makes)
        if any(setup.places[place].kind == "outside" for place in reached):
            return searches
        makes |= {key.make for key in keys if key.at in reached}
    return None


def fewest_keys_to_get_out(setup):
    makes = sorted({prop.make for prop in setup.props.values() if prop.kind == "key"})
    for size in range(len(makes) + 1):
        if any(searches_to_get_out(setup, some) is not None for some in combinations(makes, size)):
            return size
    return None
