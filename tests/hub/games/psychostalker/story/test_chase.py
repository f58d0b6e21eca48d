from contextlib import suppress
from random import Random

import pytest

from hub.games.psychostalker.rehearsal.run_through import RunThrough
from hub.games.psychostalker.rules import PsychoStalker
from hub.referee.live import Arrival
from props.errors import InvalidInputError
from tests.hub.games.psychostalker.story.evening import Evening
from tests.hubs import EXTENDED, SMALL


@pytest.fixture
def chase(tmp_path):
    with Evening(SMALL, tmp_path) as chase:
        yield chase


@pytest.fixture
def started(chase):
    chase.at(0, "start")
    return chase


def test_each_unlock_death_and_escape_is_told(chase):
    chase.play_the_classic()
    assert chase.told("unlock", "death", "escape", "end") == [
        (61, "Cho is killed in Room 102, and drops the bronze key."),
        (110, "Ana unlocks Door 101 with the bronze key."),
        (200, "The gold key unlocks the east exit."),
        (201, "Ana escapes through the east exit."),
        (300, "Ben is killed on the stairs."),
        (300, "The victims who escaped win: Ana."),
    ]


def test_each_player_has_a_line(chase):
    chase.play_the_classic()
    assert [(part.name, part.fate, part.won, part.line) for part in chase.story().parts] == [
        ("Sam", "stalker", False, "Killed two victims, the first at 1:01. Was never hit."),
        (
            "Ana",
            "escaped",
            True,
            "Searched one room, found one key and unlocked one door. Escaped through the east exit at 3:21.",
        ),
        ("Ben", "zombie", False, "Died on the stairs at 5:00."),
        ("Cho", "zombie", False, "Searched one room and found one key. Died in Room 102 at 1:01."),
    ]


def test_the_map_knows_who_and_what_was_where(chase):
    chase.play_the_classic()
    before, after = chase.looks_at(59), chase.looks_at(111)
    assert (before["people/cho"], after["people/cho"]) == (
        ("room-102", "victim", None),
        ("room-102", "zombie", None),
    )
    assert (before["spots/key-bronze"], after["spots/key-bronze"]) == ((None, "cho"), None)
    assert (before["doorways/door-101"], after["doorways/door-101"]) == (
        ("locked", "bronze"),
        ("unlocked", "bronze"),
    )
    assert chase.looks_at(300)["people/sam"][0] == "stairs"


def test_what_was_undone_is_absent_and_what_came_late_is_in_place(started):
    line = started.at(50, "kill", player="ana").line
    started.at(70, "kill", player="ben")
    started.at(80, "undo", line=line)
    started.at(60, "pass", player="ben", door="door-202")
    assert started.told("death") == [(70, "Ben is killed in Room 202.")]


def test_set_up_pauses_and_calls_for_help_are_no_part_of_it(chase):
    chase.at(10, "place", prop="key-bronze", at="room-202")
    chase.at(500, "start")
    chase.at(510, "help", player="ana")
    chase.at(900, "resume")
    chase.at(905, "end")
    story = chase.story()
    assert [(moment.at, moment.kind) for moment in story.moments] == [(0, "start"), (15, "end")]
    assert chase.looks_at(0)["spots/key-bronze"] == ("room-202", None)


def test_no_rule_is_run_again(chase, monkeypatch):
    chase.play_the_classic()
    story = chase.story()
    monkeypatch.setattr(PsychoStalker, "decide", None)
    assert chase.story() == story


def test_what_zombies_and_throwers_do_is_told(started):
    started.at(40, "kill", player="cho")
    started.at(50, "take_and_drop", player="cho", prop="key-bronze", at="room-202")
    started.at(60, "take", player="cho", prop="lock-silver")
    started.at(70, "drop", player="cho", prop="lock-silver", on="door-102")
    started.at(80, "claim", blow="hit", player="ben", prop="ball-1", at="hall-2")
    started.at(81, "confirm", claim="hit-ben")
    assert [text for _, text in started.told("mischief", "lock", "unlock", "hit")] == [
        "Cho, a zombie, hides the bronze key in Room 202.",
        "The lock comes off Door 201.",
        "Cho hangs the silver lock on Door 102.",
        "Ben hits Sam in Second floor hall. The stalker must retreat.",
    ]
    assert started.looks_at(81)["people/sam"] == ("hall-2", "stalker", "retreating")
    assert started.story().parts[-1].line.endswith("As a zombie, moved two props.")


def test_the_wand_ends_it(tmp_path):
    with Evening(EXTENDED, tmp_path) as chase:
        chase.at(0, "start")
        chase.at(10, "take", player="ana", prop="artifact")
        chase.at(20, "touch")
        story = chase.story()
    assert story.moments[-1].text == "Ana touches Sam with the wand. The stalker is slain."
    assert [(part.fate, part.won) for part in story.parts[:2]] == [("slain", False), ("victim", True)]


LEAVES = (100, "pass", {"player": "ana", "door": "door-102", "side": "far"})


def stalker_in_room(t):
    return (t, "arrive", {"player": "sam", "at": "room-102"})


@pytest.mark.parametrize(
    ("inputs", "told"),
    [
        ([LEAVES, stalker_in_room(104)], ["The stalker misses Ana by 4 seconds in Room 102."]),
        ([stalker_in_room(99), LEAVES], ["Ana misses the stalker by a second in Room 102."]),
        ([LEAVES, stalker_in_room(111)], []),
        ([LEAVES, stalker_in_room(104), (120, "kill", {"player": "ana"})], []),
        ([(90, "hit", {}), LEAVES, stalker_in_room(104)], []),
        ([(5, "arrive", {"player": "ana", "at": "room-102"}), stalker_in_room(6)], []),
        (
            [(90, "hit", {}), *[(t, "tap", {"node": "glove", "tag": "ana"}) for t in (95, 96)]],
            ["Ana is caught, but the stalker is in retreat."],
        ),
        ([(90, "hit", {}), (95, "hit", {"player": "ana"})], []),
        (
            [(90, "claim", {"blow": "kill", "player": "ana"}), (95, "deny", {"claim": "kill-ana"})],
            ["The stalker claims Ana, and it does not count."],
        ),
        (
            [(90, "take", {"player": "ana", "prop": "key-gold"}), (95, "kill", {"player": "ana"})],
            ["Ana had the gold key, which opens the way out."],
        ),
        (
            [(90, "tap", {"node": "exit-east", "tag": "sign-ana"}), (95, "kill", {"player": "ana"})],
            ["Ana had found the east exit locked, only 5 seconds before."],
        ),
    ],
)
def test_near_misses(started, inputs, told):
    for t, action, fields in inputs:
        started.at(t, action, **fields)
    assert [text for _, text in started.told("near")] == told


def test_people_and_things_may_come_and_go(started):
    started.at(35, "pass", player="ben", door="door-202")
    started.at(36, "pass", player="cho", door="door-201")
    started.at(37, "join", player="dev", name="Dev")
    gone = {
        "players": {"ben": None},
        "props": dict.fromkeys(["sign-ben", "ball-3", "lock-silver"]),
        "places": {"room-202": None},
        "doors": {"door-202": None},
        "nodes": {"door-202": None},
    }
    assert started.at(38, "edit", patch=gone).verdict.ok
    started.at(39, "arrive", player="sam", at="hall-2")
    started.at(50, "quit", player="cho")
    started.at(60, "kill", player="ana")
    started.at(70, "revive", player="ana")
    lines = {part.name: part.line for part in started.story().parts}
    assert lines["Ben"] == "Searched one room. Left the game at 0:38."
    assert lines["Ana"].startswith("Died in First floor hall at 1:00, then was back in the game at 1:10.")
    assert started.looks_at(36)["people/ben"]
    assert not started.looks_at(38)["people/ben"]


@pytest.mark.parametrize("seed", range(6))
def test_the_story_of_a_simulated_round_ends_as_the_game_did(tmp_path, seed):
    with Evening([SMALL, EXTENDED][seed % 2], tmp_path) as chase:
        chase.at(0, "start")
        played = RunThrough(chase.referee.snapshot(), str(seed)).play()
        chase.referee.decide([Arrival(round(beat.t, 3), beat.input, "gm") for beat in played.beats])
        state, looks = chase.referee.snapshot().state(), chase.looks_at(1e9)
        assert len(chase.told("death")) == len(played.deaths)
    for player, person in state["players"].items():
        if person["role"] != "stalker":
            assert looks[f"people/{player}"][:2] == (person["at"], person["role"])
    for door, doorway in state["doors"].items():
        assert (looks[f"doorways/{door}"][0] != "unlocked") == doorway["locked"]
    for prop, spot in state["props"].items():
        if spot["kind"] != "sign" and not spot["on"]:
            assert looks[f"spots/{prop}"] == (spot["at"], spot["holder"])


@pytest.mark.parametrize("seed", range(8))
def test_any_muddle_can_be_told(tmp_path, seed):
    """Random inputs, some late and some undone, as a flustered game master might send."""
    dice = Random(seed)
    with Evening([SMALL, EXTENDED][seed % 2], tmp_path) as chase:
        chase.at(0, "start")
        game = chase.referee.game
        for step in range(1, 400):
            with suppress(InvalidInputError):
                given = _any_input(dice, game, chase.referee.last_line)
                chase.at(max(0, step * 2 - dice.choice([0, 0, 0, 25])), given.pop("do"), **given)
        story = chase.story()
    assert [moment.at for moment in story.moments] == sorted(moment.at for moment in story.moments)
    assert "None" not in str([[moment.text for moment in story.moments], [part.line for part in story.parts]])
    for part in story.parts:
        assert (part.fate == "zombie") == (game.people[part.id].role == "zombie")


def _any_input(dice, game, last_line):
    setup = game.setup
    sources = {"player": setup.players, "prop": setup.props, "door": setup.doors, "on": setup.doors}
    sources |= {"at": setup.places, "node": setup.nodes, "tag": setup.tagged, "claim": [*game.claims, "none"]}
    sources |= {"blow": ["kill", "hit"], "line": range(2, last_line + 2), "side": ["near", "far"]}
    shape = dice.choice(
        [
            *["tap node tag", "pass player door side", "take player prop", "take_and_drop player prop at"]
            * 4,
            *["revive player", "attach prop door", "place prop on", "take_and_drop player prop on"] * 2,
            *["kill player", "hit", "hit player prop at", "recover", "read player prop", "unlock door"],
            *[
                "claim blow player",
                "confirm claim",
                "deny claim",
                "undo line",
                "arrive player at",
                "join player",
            ],
        ]
    )
    action, *fields = shape.split()
    return {"do": action, **{field: dice.choice(list(sources[field])) for field in fields}}
