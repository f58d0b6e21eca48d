"""Random play in random rooms, against a slow reading of the rule book, and against itself out of order."""

from random import Random

import pytest

from hub.referee.replay import Replay
from props.gamefile import validate

NODES, PROPS = ["a", "b", "c"], ["x", "y", "z"]
SEEDS = range(60)


def random_room(chance):
    def some(things):
        return chance.sample(things, chance.randint(1, 2))

    def step():
        return {"node": chance.choice(NODES[:2])} | (
            {"prop": chance.choice(PROPS[:2])} if chance.random() < 0.7 else {}
        )

    kinds = {
        "place": lambda: {"put": {node: some(PROPS) for node in some(NODES)}},
        "switches": lambda: {"open": {node: chance.random() < 0.5 for node in some(NODES)}},
        "sequence": lambda: (
            {"steps": [step() for _ in range(chance.randint(1, 4))]} | chance.choice([{}, {"within_s": 6}])
        ),
        "collect": lambda: {"node": chance.choice(NODES), "props": PROPS, "count": chance.randint(1, 3)},
        "code": lambda: {"answers": ["yes"]},
        "manual": dict,
    }
    puzzles = {}
    for number in range(7):
        kind = chance.choice([*kinds, "sequence"])
        after = [first for first in puzzles if chance.random() < 0.2]
        optional = bool(number) and chance.random() < 0.3
        puzzles[f"p{number}"] = {
            "kind": kind,
            "after": after,
            "optional": optional,
            "hints": ["Hm."],
        } | kinds[kind]()
    document = {
        "format": 1,
        "rules": "puzzles",
        "limit_s": 260,
        "overtime": chance.random() < 0.3,
        "hint_penalty_s": 7,
        "nodes": {node: {} for node in NODES},
        "props": {prop: {} for prop in PROPS},
        "puzzles": puzzles,
        "outputs": {"lamp": {"from": "p1", "until": "p5"}, "latch": {"until": "p2", "node": "a"}},
    }
    return validate(document, "a random room")


def random_play(chance, room):
    def given():
        node, puzzle = chance.choice(NODES), chance.choice(list(room.puzzles))
        weighted = [
            (40, {"do": "tap", "node": node, "tag": chance.choice(PROPS)}),
            (10, {"do": "button", "node": node}),
            (12, {"do": "holding", "node": node, "tags": chance.sample(PROPS, chance.randint(0, 3))}),
            (10, {"do": "contact", "node": node, "open": chance.random() < 0.5}),
            (6, {"do": "answer", "puzzle": puzzle, "text": chance.choice(["Yes", "no"])}),
            (3, {"do": "solve", "puzzle": puzzle}),
            (3, {"do": "next_hint", "puzzle": puzzle}),
            (2, {"do": "ask_hint"}),
            (2, {"do": "add_time", "seconds": chance.choice([-40, 25])}),
            (2, {"do": "pause"}),
            (8, {"do": "resume"}),
            (1, {"do": "help", "player": "team"}),
            (3, {"do": "all_clear"}),
        ]
        return chance.choices([it for _, it in weighted], [weight for weight, _ in weighted])[0]

    inputs, t = [], 0
    for number in range(120):
        t += chance.choice([0.5, 1, 3, 6])
        inputs.append((t, {"do": "start"} if number == 4 else given()))
    return inputs


def outcome(room, inputs):
    """The verdict at each time, and the state without the alerts that tell of lateness itself."""
    replay = Replay(room)
    for t, given in inputs:
        replay.add(t, given)
    state = replay.game.state()
    state["alerts"] = [alert for alert in state["alerts"] if alert["code"] != "verdict_changed"]
    return {entry.t: entry.verdict for entry in replay.entries}, state


@pytest.mark.parametrize("seed", SEEDS)
def test_late_and_undone_play_ends_as_play_in_order_does(seed):
    chance = Random(seed)
    room = random_room(chance)
    inputs = random_play(chance, room)
    arrived = sorted(
        inputs, key=lambda pair: pair[0] + (chance.uniform(0, 90) if chance.random() < 0.15 else 0)
    )
    assert arrived != inputs
    assert outcome(room, arrived) == outcome(room, inputs)

    lines, end = chance.sample(range(1, len(arrived) + 1), 6), inputs[-1][0] + 1
    kept = sorted(pair for line, pair in enumerate(arrived, 1) if line not in lines)
    verdicts, state = outcome(room, [*arrived, *((end, {"do": "undo", "line": line}) for line in lines)])
    wanted_verdicts, wanted_state = outcome(room, [*kept, (end, {"do": "tick"})])
    assert state == wanted_state
    assert [verdicts[t] for t, _ in kept] == [wanted_verdicts[t] for t, _ in kept]


class RuleBook:
    """Solving, as the manual words it. It keeps every event, and looks at every puzzle each time."""

    def __init__(self, room):
        self.room, self.solved, self.held, self.switch = room, {}, {}, {}
        self.events = {name: [] for name in room.puzzles}

    def open(self):
        return [
            n
            for n, p in self.room.puzzles.items()
            if n not in self.solved and self.solved.keys() >= set(p.after)
        ]

    def is_met(self, name):
        puzzle, events = self.room.puzzles[name], self.events[name]
        if puzzle.kind == "place":
            return all(set(props) <= set(self.held.get(node, ())) for node, props in puzzle.put.items())
        if puzzle.kind == "switches":
            return all(self.switch.get(node) is wanted for node, wanted in puzzle.open.items())
        if puzzle.kind == "collect":
            return len({prop for _, (_, prop) in events if prop}) >= puzzle.count
        latest = events[-len(puzzle.steps) :]
        gaps = [later[0] - earlier[0] for earlier, later in zip(latest, latest[1:], strict=False)]  # noqa: RUF007
        in_time = not puzzle.within_s or all(gap <= puzzle.within_s for gap in gaps)
        return (
            bool(puzzle.steps)
            and in_time
            and [e for _, e in latest] == [(s.node, s.prop) for s in puzzle.steps]
        )

    def hear(self, given, played, is_running):
        do, node = given["do"], given.get("node")
        if do == "holding":
            self.held[node] = given["tags"]
        if do == "contact":
            self.switch[node] = given["open"]
        if not is_running:
            return
        for name in self.open():
            puzzle = self.room.puzzles[name]
            if do in ("tap", "button") and (
                node == puzzle.node or node in [step.node for step in puzzle.steps]
            ):
                self.events[name].append((played, (node, given.get("tag"))))
            if do == "answer" and (given["puzzle"], given["text"], puzzle.kind) == (name, "Yes", "code"):
                self.solved[name] = played
        if do == "solve":
            self.solved.setdefault(given["puzzle"], played)
        while met := [name for name in self.open() if self.is_met(name)]:
            self.solved |= dict.fromkeys(met, played)


def test_what_is_solved_and_when_is_what_the_rule_book_says():
    results = set()
    for seed in SEEDS:
        chance = Random(seed)
        room = random_room(chance)
        replay, book = Replay(room), RuleBook(room)
        game = replay.game
        for t, given in random_play(chance, room):
            replay.add(t, {"do": "tick"})
            is_running = (
                given["do"] == {"setup": "start", "paused": "resume"}.get(game.phase)
                or game.phase == "running"
            )
            replay.add(t, given)
            book.hear(given, game.played, is_running)
            assert {name: row.solved_s for name, row in game.solved.items()} == book.solved, (seed, t)
            assert (game.tally.result == "won") == (room.required <= book.solved.keys())
        results.add(game.tally.result)
    assert results == {"won", "lost", None}
