import pytest

from hub.rules import new_game
from props.errors import InvalidInputError
from props.gamefile import validate
from tests.cases import game_file
from tests.hub.games.puzzles.rooms import LIGHTHOUSE, SAMPLE, idols, read


def found(room):
    errors, warnings = new_game(room).check()
    return [p.code for p in errors], [p.code for p in warnings]


@pytest.mark.parametrize("path", [SAMPLE, LIGHTHOUSE], ids=lambda path: path.name)
def test_a_sample_has_no_findings_and_survives_being_stored(path):
    room = read(path)
    assert found(room) == ([], [])
    assert validate(room.document(), "again").document() == room.document()
    assert "players" not in room.document()


def test_the_sample_plays_as_the_cases_game_does():
    words = {"name", "clue", "hints", "reset"}
    for name, puzzle in game_file("idols.toml").puzzles.items():
        assert read(SAMPLE).puzzles[name].model_dump(exclude=words) == puzzle.model_dump(exclude=words)


def test_the_larger_sample_has_every_kind():
    kinds = {puzzle.kind for puzzle in read(LIGHTHOUSE).puzzles.values()}
    assert kinds == {"place", "switches", "sequence", "collect", "code", "manual"}


def test_a_room_with_no_players_has_the_team():
    assert list(idols().players) == list(idols(players={}).players) == ["team"]
    assert list(idols(players={"ana": {}}).players) == ["ana"]


def test_a_file_may_be_typed_loosely():
    room = idols(
        nodes={"attic": {}},
        puzzles={
            "a": {"kind": " Code", "answers": 42, "after": "IDOLS", "hints": "One hint"},
            "b": {"kind": "place", "put": {"North": "SUN"}},
        },
        outputs={"plug": {"from": "a", "mqtt": "cmnd/plug/POWER"}},
    )
    assert (room.puzzles["a"].answers, room.puzzles["a"].after) == (("42",), ("idols",))
    assert room.puzzles["b"].put == {"north": ("sun",)}
    assert room.outputs["plug"].mqtt.on == "ON"


@pytest.mark.parametrize(
    ("patch", "told"),
    [
        ({"puzzles": {"a": {"kind": "plaice"}}}, 'Did you mean "place"?'),
        ({"puzzles": {"a": {"kind": "place"}}}, "puzzles.a.put: a place puzzle needs this"),
        ({"puzzles": {"a": {"kind": "manual", "answers": ["x"]}}}, 'answers: this is for kind = "code"'),
        ({"puzzles": {"word": {"after": ["idol"]}}}, 'no puzzle "idol". Did you mean "idols"?'),
        ({"puzzles": {"word": {"answers": [" "]}}}, "puzzles.word.answers: it is empty"),
        ({"puzzles": {"idols": {"put": {"nroth": "sun"}}}}, 'no node "nroth". Did you mean "north"?'),
        ({"puzzles": {"idols": {"put": {"north": "snu"}}}}, 'no prop "snu". Did you mean "sun"?'),
        ({"puzzles": {"idols": {"put": {"north": []}}}}, 'no prop is named for "north"'),
        ({"puzzles": {"chant": {"steps": [{"prop": "sun"}]}}}, "puzzles.chant.steps.node: this is missing"),
        ({"puzzles": {"offering": {"count": 0}}}, "The least is 1"),
        ({"outputs": {"fog": {"node": "urn"}}}, "outputs.fog: nothing switches it"),
        ({"outputs": {"fog": {"from": "lid", "mqtt": "pfahler/nodes/urn/state"}}}, "the hub's own topics"),
        ({"outputs": {"glow": {"mqtt": "a"}, "latch": {"mqtt": "a"}}}, "has this topic too"),
        ({"screen": {"picture": "../secret.png"}}, "not in the game file's folder"),
        ({"screen": {"picture": "game.toml"}}, "is no picture"),
        ({"screen": {"ink": "red; x"}}, "is no colour"),
        ({"props": {"team": {}}}, "Give the prop another"),
        ({"limit_s": "1 hour"}, "Write a number with no quotes"),
        ({"cues": {"a": {"verdict": "sloved", "sound": "bell"}}}, 'Did you mean "solved"?'),
    ],
)
def test_a_fault_names_its_place_and_its_fix(patch, told):
    with pytest.raises(InvalidInputError) as raised:
        idols(**patch)
    assert told in str(raised.value)


ALL_OPTIONAL = {name: {"optional": True} for name in ("idols", "chant", "lid", "word")}


@pytest.mark.parametrize(
    ("patch", "errors", "warnings"),
    [
        ({"puzzles": ALL_OPTIONAL}, ["no_puzzles"], []),
        ({"puzzles": {"idols": {"after": ["lid"]}}}, ["circular"], []),
        (
            {"puzzles": {"word": {"after": ["word"]}, "offering": {"after": ["offering"]}}},
            ["circular"] * 2,
            [],
        ),
        ({"puzzles": {"idols": {"put": {"north": ["sun", "moon"]}}}}, ["impossible"], []),
        ({"puzzles": {"offering": {"count": 4}}}, ["impossible"], []),
        ({"puzzles": {"offering": {"props": ["coin-1", "coin-1"]}}}, ["impossible"], ["unused"] * 2),
        ({"props": {"sun": {"tags": []}}}, [], ["untagged"]),
        (
            {"puzzles": {"idols": {"put": {"south": ["moon", "star", "coin-1", "coin-2", "coin-3"]}}}},
            [],
            ["crowded"],
        ),
        ({"nodes": {"attic": {"role": "station"}}}, [], ["unused"]),
        ({"puzzles": {"lid": {"after": ["offering"]}}}, [], ["not_optional"]),
        ({"outputs": {"glow": {"from": "lid", "until": "idols"}}}, [], ["never_on"]),
        ({"outputs": {"glow": {"node": "chest"}}}, [], ["shared_relay"]),
    ],
)
def test_check_finds(patch, errors, warnings):
    assert found(idols(**patch)) == (errors, warnings)


def test_a_circle_is_spelt_out():
    (error,) = new_game(idols(puzzles={"idols": {"after": ["lid"]}})).check().errors
    assert "idols waits for lid, which waits for chant, which waits for idols" in error.message


def test_a_chain_of_1900_is_checked_and_solved_at_a_stroke():
    chain = {
        f"p{n}": {"kind": "switches", "open": {"a": True}, "after": [f"p{n - 1}"] * bool(n)}
        for n in range(1900)
    }
    game = new_game(
        validate({"format": 1, "rules": "puzzles", "nodes": {"a": {}}, "puzzles": chain}, "chain")
    )
    assert not game.check().errors
    game.decide(0, {"do": "start"})
    verdict = game.decide(1, {"do": "contact", "node": "a", "open": True})
    assert verdict.code == "won"
    assert "and 1896 more are solved" in verdict.message
