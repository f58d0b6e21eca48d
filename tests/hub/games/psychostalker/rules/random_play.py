"""Random inputs and edits for a chase."""

from hub.referee.replay import Replay

WAITS = [0.25, 0.5, 1, 1, 2, 5, 15, 70]
WEIGHTS = {
    "take": 14, "drop": 14, "tap": 24, "pass": 8, "attach": 6, "place": 3, "arrive": 3, "contact": 3,
    "take_and_drop": 3, "kill": 2, "revive": 2, "hit": 2, "button": 1, "recover": 1, "unlock": 1, "read": 1,
    "follow": 1, "scan": 1, "claim": 2, "confirm": 2, "deny": 1, "touch": 0.3, "quit": 0.3, "pause": 0.5,
    "help": 0.3,
}  # fmt: skip


def random_inputs(game, dice, length):
    """Times and inputs, each chosen for the game as the one before has left it."""
    yield 0.0, {"do": "start"}
    yield 0.25, {"do": "take", "player": "ben", "prop": dice.choice(["ball-1", "key-bronze", "artifact"])}
    yield 0.5, {"do": "kill", "player": "ben"}
    t = 1.0
    for _ in range(length):
        t += dice.choice(WAITS)
        if game.phase == "paused" and dice.random() < 0.4:
            yield t, {"do": "resume"}
        else:
            do = dice.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
            yield t, {"do": do, **_fields(game, dice, do)}


def random_game(file, dice, length):
    replay, inputs = Replay(file), []
    for t, sent in random_inputs(replay.game, dice, length):
        replay.add(t, sent)
        inputs.append((t, sent))
    return inputs


def _fields(game, dice, do):
    setup, kinds = game.setup, game.venue.of_kind
    player, door, at = (dice.choice(list(ids)) for ids in (setup.players, setup.doors, setup.places))
    prop = dice.choice([prop for prop in setup.props if prop not in kinds["sign"]])
    held = [(p, prop) for p, person in sorted(game.people.items()) for prop in person.holds]
    if do == "drop" and held:
        player, prop = dice.choice(held)
    hangs = prop in kinds["lock"] or (do == "place" and prop in kinds["key"])
    left = {"prop": prop} | ({"on": door} if hangs and dice.random() < 0.7 else {"at": at})
    side = dice.choice(["near", "near", "far"])
    claim = {"claim": dice.choice([*sorted(game.claims), "kill-ana"])}
    return {
        "take": {"player": player, "prop": prop},
        "drop": {"player": player, **left},
        "take_and_drop": {"player": player, **left},
        "place": left,
        "tap": _tap(game, dice, player, side),
        "pass": {"player": player, "door": door, "side": side},
        "attach": {"prop": dice.choice(kinds["key"]), "door": door},
        "arrive": {"player": player, "at": at},
        "contact": {"door": door, "open": dice.random() < 0.5},
        "kill": {"player": player, "at": dice.choice([at, None])},
        "hit": {"prop": dice.choice([*kinds["weapon"], None]), "at": dice.choice([at, None])},
        "button": {"node": "glove"},
        "unlock": {"door": door},
        "read": {"player": player, "prop": "clue-1"},
        "follow": {"player": player, "door": door},
        "scan": {"player": player, "door": door},
        "claim": {"blow": dice.choice(["kill", "hit", "hit", "touch"]), "player": player},
        "confirm": claim,
        "deny": claim,
        "revive": {"player": player},
        "quit": {"player": player},
        "help": {"player": player},
    }.get(do, {})


def _tap(game, dice, player, side):
    if game.questions and dice.random() < 0.7:
        return {"node": dice.choice(sorted(game.questions)), "tag": player}
    return {
        "node": dice.choice(list(game.setup.nodes)),
        "tag": dice.choice(list(game.setup.tagged)),
        "side": side,
    }


def random_edit(game, dice):
    """A patch, which may leave no valid game."""
    setup = game.setup
    player, door, at = (dice.choice(list(ids)) for ids in (setup.players, setup.doors, setup.places))
    lock, key, ball = (dice.choice(game.venue.of_kind[kind]) for kind in ("lock", "key", "weapon"))
    unhung = {p: {"on": None, "at": setup.start} for p, prop in setup.props.items() if prop.on == door}
    return dice.choice(
        [
            {"extended": not setup.extended},
            {"players": {player: {"role": dice.choice(["out", "victim", "stalker"])}}},
            {"players": {"cho": None}, "props": {"sign-cho": None}},
            {"props": {lock: {"at": None, "on": door}}},
            {"props": {dice.choice([lock, key]): {"make": dice.choice(["gold", "bronze"])}}},
            {"props": {key: {"at": at, "on": None}}},
            {"props": {"ball-1": {"kind": "clue"}}},
            {"props": {"ball-2": None, "key-silver": None}},
            {"props": {f"new-{ball}": {"kind": "weapon", "at": at}}},
            {"doors": {door: None}, "nodes": {door: None}, "props": unhung},
            {"doors": {door: {"to": at}}},
            {"places": {"stairs": None}, "nodes": {"landing": None}},
            {"places": {"room-202": {"kind": "outside", "floor": None}}},
            {"house": {"propped_s": 1, "zombie_carry_s": 2}},
        ]
    )
