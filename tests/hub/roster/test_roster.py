from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.roster import UID_FORMATS, read_roster
from props.errors import InvalidInputError
from props.gamefile import validate
from props.gamefile.edits import merge
from tests.props.games import SHIP, SMALL

CLEAN = "name,role,tag\nZoë Ng,victim,C0000001\nDee,out,\n"
PLAYERS = {
    "zoe-ng": {"role": "victim", "name": "Zoë Ng", "tags": ["C0000001"]},
    "dee": {"role": "out", "name": "Dee"},
}


def read(text, game=SMALL.game, uid_format="auto"):
    return read_roster(text if isinstance(text, bytes) else text.encode(), "r.csv", game, uid_format)


def after(text, game=SMALL.game):
    return validate(merge(game.document(), read(text, game).patch), "after")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Players\nFriday, 8 pm,,\n,,\n" + CLEAN + ",,\n\nTotal,2\n",
        CLEAN + "name,role,tag\n",
        '"Player Name" , "ROLE" , "UID (hex)"\n" Zoe\u0308\xa0 Ng" , "Victim" , "c0 00 00 01"\nDee,OUT,n/a',
        'Time,Tag 1,Last name,First name,Role\n9:00,="C0000001",Ng,Zoë,victim\n9:05,,,Dee,out\n',
        "| name | role | tag |\n|---|---|---|\n| Zoë Ng | victim | C0000001 |\n| Dee | out | |\n",
        ',name,role,tag,notes\n,Zoë Ng,victim,C0000001,"two\nlines"\n,Dee,out\n',
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(saved):
    assert read(saved).patch["players"] == PLAYERS


def test_a_new_victim_gets_a_sign_and_a_weapon():
    assert read(CLEAN).patch["props"] == {
        "weapon-1": {"kind": "weapon", "at": "hall-1"},
        "sign-zoe-ng": {"kind": "sign", "owner": "zoe-ng"},
    }


def test_reading_a_roster_again_changes_nothing():
    roster = "name,tag\nΣοφία,C0000001\nДмитрий,\n山田,\nZoë,\nZoe,\nArtifact,\n"
    game = after(roster)
    assert list(game.players)[4:] == ["player-1", "player-2", "player-3", "zoe", "zoe-2", "artifact-2"]
    assert read(roster, game).patch == {}


def test_known_players_keep_what_the_roster_leaves_empty():
    game = after("id,name,role,tag\nBEN,Benjamin,,\n,Ana,stalker,\n")
    assert (game.players["ben"].name, game.players["ben"].tags) == ("Benjamin", ("A0000002",))
    assert [player.role for player in game.players.values()] == ["victim", "stalker", "victim", "victim"]
    assert game.props["sign-sam"].owner == "sam"


def test_namesakes_are_told_apart_by_id():
    assert list(after("id,name\nlee-1,Lee\nlee-2,Lee\n").players)[4:] == ["lee-1", "lee-2"]


def test_odd_names_are_players_too():
    names = ["#1 Fan", "Total Eclipse", "Card", "=1+1", "Ng, Ben"]
    game = after("name\n" + "".join(f'"{name}"\n' for name in names))
    assert [player.name for player in game.players.values()][4:] == names


def test_ship_takes_stats_and_says_what_it_left():
    roster = read("Name;Cabin;Attack;Evad;Hit points;Resources\nDot;C4;−1;3;12,0;\n", SHIP.game)
    dot = {"name": "Dot", "cabin": "C4", "attack": -1, "hp": 12, "fields": {"Evad": "3"}}
    assert roster.patch == {"players": {"dot": dot}}
    assert roster.notes[0] == 'The column "Evad" is kept as a field. Did you mean "evade"?'
    assert roster.notes[1].startswith("Line 2 has no resources")


def test_a_guessed_encoding_is_mentioned():
    assert "Western European" in read(CLEAN.encode("cp1252")).notes[0]
    assert read(CLEAN).notes == []


@pytest.mark.parametrize(
    ("uid_format", "cell", "tags"),
    [
        ("decimal", "3758229333", ["E0020755"]),
        ("decimal", "193", ["000000C1"]),
        ("decimal", "1304274672509313", [f"{1304274672509313:014X}"]),
        ("usb", "1426522848", ["E0020755"]),
        ("usb", "1,426,522,848", ["E0020755"]),
        ("usb", "0000000193", ["C1000000"]),
        ("usb", "193", ["C1000000"]),
        ("simplemfrc522", "962106709424", ["E0020755"]),
        ("hex", "00123456", ["00123456"]),
        ("auto", "C0000001 00123456", ["C0000001", "00123456"]),
        ("auto", "C0:00:00:01; 04 A2 3B 1A 6F 61 81", ["C0000001", "04A23B1A6F6181"]),
    ],
)
def test_tags_are_read_in_the_format_that_is_named(uid_format, cell, tags):
    text = f'name,tag\nDee,"{cell}"\n'
    assert read(text, uid_format=uid_format).patch["players"]["dee"]["tags"] == tags


@pytest.mark.parametrize(
    ("uid_format", "text", "told"),
    [
        ("auto", "", "it is empty"),
        ("auto", "Ana\nBen\n", 'no column is headed "name": it begins "Ana"'),
        ("auto", "name,tag\n", "nobody under the headings"),
        ("auto", "name,Name\nA,B\n", "two columns are headed"),
        ("auto", "name\nNg, Ben\n", 'line 2: "Ben" has no heading'),
        ("auto", 'name,notes\nA,\nB,"tall\nC,\n', "after line 2: a quotation mark is unclosed"),
        ("auto", "name,role\nA,out\n,victim\n", "line 3: this row has no name"),
        ("auto", "name\nLee\n\nLEE\n", 'line 4: "LEE" is on line 2 too'),
        ("auto", "name,role\nA,victum\n", 'line 2: role: "victum" is not a role. Did you mean "victim"'),
        ("auto", "name,role\nA,stalker\nB,stalker\n", "a and b are each the stalker"),
        ("auto", "name,tag\nA,A0000001\n", "players.a.tags: the tag A0000001 is also on players.ana"),
        ("auto", "name,tag\nA,08AB12CD\n", "a phone's UID"),
        ("auto", "name,tag\nA,14265228\n", "line 2: tags: .* is bare digits"),
        ("auto", "name,tag\nA,9.62107E+11\n", "the spreadsheet has rounded"),
        ("hex", "name,tag\nA,123456\n", "dropped leading zeros"),
        ("usb", "name,tag\nA,962106709424\n", 'Is the format "simplemfrc522"'),
        ("simplemfrc522", "name,tag\nA,1426522848\n", "check byte is wrong"),
        ("simplemfrc522", "name,tag\nA,584184360571\n", "only the start of a longer UID"),
        ("usb", "name,tag\nA,E0020755\n", "not a decimal number"),
        ("octal", "name\nA\n", "no UID format"),
        ("auto", "name\n" + "A\n" * 2001, "over 2,000 rows"),
        ("auto", "name\n" + "A" * 1_000_000, "over the limit of 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_read_is_named(uid_format, text, told):
    with pytest.raises(InvalidInputError, match=told):
        read(text, uid_format=uid_format)


def test_all_faults_come_at_once():
    with pytest.raises(InvalidInputError) as raised:
        read("name,attack,hp\nA,2.5,3\nB,many,3\nC,1,0\n", SHIP.game)
    assert [problem.split(": ")[1] for problem in raised.value.problems] == [
        "line 2",
        "line 3",
        "players.c.hp",
    ]


cells = st.sampled_from(
    [
        "",
        "name",
        "id",
        "role",
        "tag",
        "hp",
        "Ana",
        "sam",
        "key-gold",
        "stalker",
        "out",
        "7",
        '"',
        "é",
        "sample-1",
    ]
)
tables = st.lists(st.lists(cells, max_size=4).map(",".join), max_size=5).map("\n".join)


@settings(max_examples=400)
@given(tables, st.binary(max_size=4), st.sampled_from([SMALL, SHIP]), st.sampled_from(list(UID_FORMATS)))
def test_any_bytes_give_a_patch_that_fits_or_a_message(table, noise, source, uid_format):
    patch = {}
    with suppress(InvalidInputError):
        patch = read(f"name,id,role\n{table}".encode() + noise, source.game, uid_format).patch
    assert validate(merge(source.game.document(), patch), "after").players
