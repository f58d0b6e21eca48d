import json
from datetime import datetime

import pytest

from props.gamefile import parse_game, read_game, validate
from props.gamefile.hours import Span
from tests.props.games import EXTENDED, SHIP, SMALL, retyped


@pytest.mark.parametrize("source", [SMALL, EXTENDED, SHIP], ids=lambda source: source.game.title)
def test_a_game_comes_back_whole_from_json(source):
    again = validate(json.loads(json.dumps(source.game.document())), "stored")
    assert again.model_dump() == source.game.model_dump()
    assert list(again.tagged) == list(source.game.tagged)


def test_a_file_from_notepad_is_the_same_game(tmp_path):
    path = tmp_path / "night.toml"
    path.write_bytes(SMALL.text.replace("\n", "\r\n").encode("utf-16"))
    assert read_game(path).game.document() == SMALL.game.document()


@pytest.mark.parametrize(("encoding", "warnings"), [("cp1252", 1), ("utf-8", 0), ("utf-16", 0)])
def test_a_guess_at_the_encoding_is_owned_up_to(tmp_path, caplog, encoding, warnings):
    path, text = tmp_path / "night.toml", SMALL.text.replace('"Ana"', '"Zoë"')
    path.write_bytes(text.encode(encoding))
    assert read_game(path).game.players["ana"].name == "Zoë"
    line = text[: text.index("Zoë")].count("\n") + 1
    assert [f"line {line}:" in told and '"Zoë"' in told for told in caplog.messages] == [True] * warnings


def test_case_and_spelling_are_tidied():
    text = retyped(
        SMALL,
        ('"psychostalker"', '"PsychoStalker"'),
        (
            'kind = "lock", make = "bronze", on = "door-101"',
            'kind = "LOCK", make = "Bronze", on = "Door-101"',
        ),
        ('role = "stalker"', 'role = "Stalker"'),
        ('joins = ["quad"]', 'joins = "QUAD"'),
        ('["A0:00:00:01"]', '"0xa0 0x00 0x00 0x01"'),
        ('["A0:00:00:02"]', '["a0-00-00-02", "A0000002"]'),
        ('"10:00:00:01"', '"10000001"'),
    )
    assert parse_game(text, "night.toml").game.document() == SMALL.game.document()


def test_a_cabin_may_be_a_bare_number():
    assert parse_game(retyped(SHIP, ('"A1"', "12")), "ship.toml").game.players["ada"].cabin == "12"


def test_what_is_implied_is_not_written_back():
    game = validate(
        {
            "format": 1,
            "rules": "psychostalker",
            "start": "hall",
            "places": {"hall": {"kind": "hall"}},
            "players": {"mary-ann": {"role": "out"}},
        },
        "night.toml",
    )
    assert (game.players["mary-ann"].name, game.places["hall"].floor, game.house.who_s) == ("Mary Ann", 1, 5)
    assert game.document()["players"] == {"mary-ann": {"role": "out"}}
    assert game.document()["places"] == {"hall": {"kind": "hall"}}


def test_tags_lead_to_their_wearers_and_keys_come_first():
    assert SMALL.game.tag_owners["045A0000000002"] == "sam"
    assert SMALL.game.tag_owners["000B1234"] == "key-bronze"
    assert list(SMALL.game.tagged)[2:4] == ["key-gold", "lock-bronze"]
    assert list(SMALL.game.tagged)[-1] == "cho"


@pytest.mark.parametrize(
    ("thing", "name"),
    [
        ("key-bronze", "the bronze key"),
        ("lock-east", "the gold lock (east)"),
        ("room-101", "Room 101"),
        ("exit-east", "the east exit"),
        ("hall-1", "First floor hall"),
        ("sign-ana", "Ana's exit sign"),
        ("ball-2", "ball 2"),
        ("quad", "the quad"),
        ("nobody", "nobody"),
    ],
)
def test_everything_has_a_name(thing, name):
    assert SMALL.game.name_of(thing) == name


def test_a_span_holds_its_start_and_not_its_end_even_past_sunday_midnight():
    span = Span.parse("Sunday 22:00 – 2:00")
    times = [(6, 21, 59), (6, 22, 0), (7, 1, 59), (7, 2, 0), (7, 23, 0)]
    assert [span.holds(datetime(2027, 6, *time)) for time in times] == [False, True, True, False, False]
    assert str(span) == "sun 22:00-02:00"


def test_the_wall_clock_follows_daylight_saving():
    game = parse_game(retyped(SHIP, ("2027-06-04", "2027-03-13")), "ship.toml").game
    assert f"{game.local_time(24 * 3600):%a %H:%M}" == "Sun 19:00"
