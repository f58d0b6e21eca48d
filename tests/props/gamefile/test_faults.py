from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from props.errors import InvalidInputError
from props.gamefile import parse_game, validate
from props.gamefile.edits import merge
from props.text import decode_text
from tests.props.games import SHIP, SMALL, faults, retyped


def test_all_faults_come_at_once_and_each_only_once():
    text = retyped(
        SMALL,
        ('start = "hall-1"', 'strat = "hall-1"'),
        ('on = "door-101"', 'on = "door-110"'),
        ('kind = "clue"', 'kind = "clu"'),
        ('make = "silver", at', 'mak = "silver", at'),
        ("A0:00:00:02", "a0-00-00-01"),
    )
    assert sorted(faults(text)) == [
        "night.toml: players.ben.tags: the tag A0000001 is also on players.ana. "
        "A tag stands for one thing: take it off one.",
        'night.toml: props.clue-1.kind: "clu" is not a known kind. Did you mean "clue"?',
        'night.toml: props.key-silver.mak: there is no such key. Did you mean "make"?',
        'night.toml: props.lock-bronze.on: there is no door "door-110". Did you mean "door-101"?',
        'night.toml: strat: there is no such key. Did you mean "start"?',
    ]


@pytest.mark.parametrize(
    ("source", "old", "new", "told"),
    [
        (SMALL, "format = 1", "format = 2", "format: this is 2, and this Pfahler reads format 1"),
        (SMALL, "format = 1", "", "format: this is missing"),
        (SMALL, "format = 1", "format = true", "format: this is true"),
        (SMALL, '"psychostalker"', '"psycho"', 'rules: "psycho" is not a known game. Did you mean'),
        (SMALL, "extended = false", 'extended = "no"', 'extended: this is "no". Write true or false'),
        (SMALL, "[doors]", "[doors]\nextended = true", "doors.extended: this key belongs at the top"),
        (SMALL, 'start = "hall-1"', 'start = "quad"', 'start: "quad" is outside'),
        (
            SMALL,
            "[places]",
            "[house]\nwho = 3\n[places]",
            'house.who: there is no such key. Did you mean "who_s"',
        ),
        (SMALL, "[places]", "[house]\nwho_s = -1\n[places]", "house.who_s: this is too small"),
        (SMALL, "room-101 = {", "Room-101 = {", "places.Room-101: an id is up to 64 lower-case"),
        (SMALL, 'kind = "room", floor = 2', 'kind = "room"', "places.room-201.floor: this is missing"),
        (
            SMALL,
            'kind = "room", floor = 2',
            "floor = 2",
            "room-201.kind: this is missing. Add it, as one of: hall",
        ),
        (
            SMALL,
            '"hall-1", to = "quad"',
            '"quad", to = "hall-1"',
            "doors.exit-east.from: an exit leads from inside",
        ),
        (SMALL, 'to = "room-101"', 'to = "hall-1"', "doors.door-101.to: the door leads to where it is"),
        (SMALL, "door-202 = { role", "door-203 = { role", "nodes.door-203: a door's node has its id"),
        (SMALL, ', at = "stairs"', "", "nodes.landing.at: this is missing"),
        (SMALL, '"A0:00:00:01"', "12345678", "players.ana.tags: a bare number could be decimal"),
        (SMALL, '"A0:00:00:01"', '"1426522848"', 'players.ana.tags: "1426522848" could be a decimal'),
        (SMALL, '"Ana"', '"A\\u001bna"', "players.ana.name: it holds the control character"),
        (
            SMALL,
            'on = "door-201"',
            'on = "door-101"',
            "lock-silver.on: props.lock-bronze is already the lock on",
        ),
        (SMALL, 'at = "room-102"', 'on = "door-201"', "key-bronze.on: it does not fit the silver lock"),
        (SMALL, 'at = "room-102"', 'on = "door-202"', 'key-bronze.on: "door-202" has no lock'),
        (SMALL, 'on = "door-101"', 'on = "door-101", at = "hall-1"', "lock-bronze.on: a prop is"),
        (
            SMALL,
            'at = "hall-2", text',
            'on = "door-101", text',
            'clue-1.on: a prop of kind "clue" has no "on"',
        ),
        (SMALL, 'make = "gold", at', "at", "props.key-gold.make: this is missing"),
        (SMALL, 'owner = "ben"', 'owner = "ana"', "sign-ben.owner: props.sign-ana is already the exit sign"),
        (SMALL, "ball-1 =", "ana =", "props.ana: players.ana has this id too"),
        (SHIP, "America/New_York", "new york", 'time zone "new york". Did you mean "America/New_York"?'),
        (SHIP, "T18:00:00", "", "starts: this is not a date with a time"),
        (SHIP, "sat 14:00-15:00", "sat 2pm-3pm", 'quiet_hours: "sat 2pm-3pm" is not a span of hours'),
        (SHIP, "sat 14:00-15:00", "sat 14:00-24:30", "is not a span of hours"),
        (SHIP, "hp = 8", "hp = 0", "players.bo.hp: this is too small. The least is 1."),
        (SHIP, "lantern = 1", "lantern = 1\nLantern = 2", "routine.Lantern: "),
        (SHIP, 'in = "valise"', 'in = "valisse"', 'there is no bag "valisse". Did you mean "valise"?'),
        (SHIP, 'in = "valise"', 'in = "sabre"', 'items.diary.in: "sabre" is not a bag'),
        (SHIP, 'in = "valise"', 'in = "satchel"', 'items.diary.in: "satchel" belongs to "bo"'),
        (SHIP, 'in = "valise"', 'in = "valise", bag = true', "a bag cannot go in a bag"),
        (SHIP, 'in = "valise"', 'in = "valise", visible = true', "what must be shown cannot go in a bag"),
        (SHIP, "cloak =", "receipt-1 =", "items.receipt-1: the hub uses this id itself"),
        (SHIP, "satchel =", "safe =", "items.safe: the hub uses this id itself"),
        (SMALL, "format = 1", "{\\rtf1 format = 1}", "this is rich text"),
        (SMALL, '"A small night in Pfahler"', "“A night”", "line 3: a word processor has curled"),
        (SMALL, '"A small night in Pfahler"', '"A night', "line 3: a quotation mark is not closed"),
        (SMALL, "extended = false", "extended = False", "line 5: a switch is true or false, in lower case"),
        (SMALL, 'start = "hall-1"', "start = hall-1", "line 6: a value is missing or has no quotes"),
        (SHIP, "T18:00:00", " 18:00", "line 4: a time has hours, minutes and seconds"),
        (SMALL, "ball-2 =", "ball-1 =", "line 54: this key or heading is there twice"),
        (SMALL, '"A0:00:00:01"', "A0:00:00:01", "line 41: a UID needs quotes"),
        (SMALL, '"Ana", tags', '"Ana" tags', "line 41: a { table } needs commas"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_slip_gets_one_message_with_its_place(source, old, new, told):
    (fault,) = faults(retyped(source, (old, new)))
    assert fault.startswith("night.toml: ")
    assert told in fault


def test_several_slips_of_syntax_come_at_once():
    lines = [fault.split(": ")[1] for fault in faults(SMALL.text.replace('"victim"', "victim"))]
    assert lines == ["line 41", "line 42", "line 43"]


def weapons(number):
    return SMALL.text + "".join(f'w{n} = {{ kind = "weapon" }}\n' for n in range(number))


def test_two_thousand_things_are_the_most():
    assert len(parse_game(weapons(1957), "night.toml").game.props) == 1972
    assert faults(weapons(1958)) == [
        "night.toml: it has 2,001 things, and the limit is 2,000. Take some out."
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "not a game"),
        (SMALL.text + "#" * 1_000_000, "over the limit of 1 MB"),
        ("a = " + "[" * 20_000, "nested over 16"),
        ("a = " + "[" * 20 + "]" * 20, "nested over 16"),
        ("a." * 400_000 + "a = 1", "nested over 16"),
        ("[a.b.c.d]\n" * 90_000, "far too much"),
        ("a = " + "9" * 900_000, "over 1,000 characters"),
        (weapons(1900).replace('"weapon"', '"sword"'), "more faults than these 100"),
    ],
    ids=lambda value: value[:20],
)
def test_excess_is_refused(text, told):
    assert told in faults(text)[-1]


def test_dots_and_brackets_in_text_are_only_text():
    title = "W.h.a.t.e.v.e.r.i.t.i.s.i.t.c.o.m.e.s [[[{{{"
    text = retyped(SMALL, ("A small night in Pfahler", title)) + "# " + "." * 40_000
    assert parse_game(text, "night.toml").game.title == title


@settings(max_examples=300)
@given(st.sampled_from([SMALL, SHIP]), st.integers(0, 2600), st.integers(0, 30), st.binary(max_size=6))
def test_no_damage_to_a_file_brings_a_traceback(source, at, length, noise):
    data = source.text.encode()
    with suppress(InvalidInputError):
        game = parse_game(decode_text(data[:at] + noise + data[at + length :], "f"), "f").game
        assert validate(game.document(), "f").document() == game.document()


def paths(table, outer=()):
    for key, value in table.items():
        yield (*outer, key)
        if isinstance(value, dict):
            yield from paths(value, (*outer, key))


words = st.sampled_from(
    ["", "-", "key", "ana", "door-101", "valise", "\ud800", "[key]", "kind", "tags", "at"]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=400)
@given(st.data(), st.sampled_from([SMALL, SHIP]))
def test_no_value_anywhere_brings_a_traceback(data, source):
    document = source.game.document()
    for keys in data.draw(st.lists(st.sampled_from(list(paths(document))), min_size=1, max_size=3)):
        patch = data.draw(values)
        for key in reversed(keys):
            patch = {key: patch}
        document = merge(document, patch)
    try:
        game = validate(document, "f")
    except InvalidInputError as error:
        assert str(error).encode().startswith(b"f: ")  # noqa: PT017
    else:
        assert all(game.name_of(thing) for section in game.SECTIONS for thing in getattr(game, section))
