"""Rosters as ticket sites, forms and spreadsheets give them, and the organiser's say over each."""

import pytest

from hub.roster import Choices
from hub.roster.cells import amount
from hub.roster.preview import preview, without_player
from props.errors import InvalidInputError
from props.gamefile import validate
from props.gamefile.edits import merge
from tests.hub.roster.workbooks import ods, xlsx, zipped
from tests.props.games import SHIP, SMALL

BOTH = ["Ana Reyes", "Ben Cole"]
EXPORTS = {
    "tickets with numbers": "Order #,Order Date,First Name,Last Name,Email,Ticket Type,Attendee #\n"
    "901,2027-05-01 10:00,Ana,Reyes,a@example.org,General,11\n"
    "902,2027-05-01 11:00,Ben,Cole,b@example.org,General,12",
    "one buyer": "Order code,Ticket name,Buyer name,Attendee name,Email\n"
    "AB,Entry,Cho Park,Ana Reyes,c@example.org\nAB,Entry,Cho Park,Ben Cole,c@example.org",
    "an empty name column": "ID,Start time,Email,Name,What is your name?\n"
    "1,10/3/27 18:02,anonymous,,Ana Reyes\n2.0,10/3/27 18:05,anonymous,,Ben Cole",
    "a question": "Timestamp,What is your name?,Anything else?\n"
    '10/3/2027,Ana Reyes,\n10/3/2027,Ben Cole,"No,\nta"',
    "two questions": "What is your first name?,And your last name?\nAna,Reyes\nBen,Cole",
    "an answer like a heading": "Your name please,Player or crew\nAna Reyes,Player\nBen Cole,Player",
    "a surname again": "Full name,Surname\nAna Reyes,Reyes\nBen Cole,Cole",
    "name and surname": "Name,Surname\nAna,Reyes\nBen,Cole",
    "in German": "Name;Vorname\nReyes;Ana\nCole;Ben",
    "answered twice": "Email Address,Name\na@example.org,Ana Reyes\nb@example.org,Ben Cole\n"
    "A@example.org,Ana Reyes",
    "a printed number": "Name,Badge #\nAna Reyes,1041\nBen Cole,1042",
    "a title about names": "Name list\n\nName\nAna Reyes\nBen Cole",
}


def seen(data, game=SMALL.game, **choices):
    return preview(data, "r", game, Choices(**choices))


def added(report):
    assert report.problems == []
    return [it.name for it in report.changes if (it.section, it.verb) == ("players", "added")]


def applied(report, game=SMALL.game):
    return validate(merge(game.document(), report.confirmed()), "after")


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_gives_its_two_people_and_then_nothing_new(kind):
    report = seen(data := EXPORTS[kind].encode())
    assert added(report) == BOTH
    assert report.patch["players"]["ana-reyes"] == {"role": "victim", "name": "Ana Reyes"}
    assert seen(data, applied(report)).confirmed() == {}


def test_the_report_names_every_column_and_each_row_that_is_left_out():
    lines = seen(b"Friday\nName,Badge #,\nDee,1041\nName,Badge #\nEd,1042\nTotal,2", skip=[5]).lines()
    assert lines[:2] == ['Column 1, "Name": Name', 'Column 2, "Badge #": Not used']
    assert "players.dee is added: Dee; role: victim" in lines
    assert [line[:6] for line in lines if line.startswith("Line")] == ["Line 1", "Line 4", "Line 5", "Line 6"]
    assert lines[-1] == "1 player added."


def test_namesakes_with_different_emails_are_two_people_each_time():
    data = b"Name,Email\nAlex Kim,a@example.org\nAlex Kim,b@example.org"
    game = applied(seen(data))
    assert list(game.players)[4:] == ["alex-kim", "alex-kim-2"]
    assert seen(data, game).confirmed() == {}
    assert "several players named" in seen(b"Name\nAlex Kim", game).problems[0]


def test_a_name_typed_on_a_phone_and_on_a_laptop_is_one_player():
    game = applied(seen(b"Name\nDee O'Neil"))
    assert added(seen("Name\nDee O’Neil".encode(), game)) == []


def test_a_later_answer_counts():
    report = seen(b"Email,Name,Role\nd@example.org,Dee,victim\nd@example.org,Dee,out")
    assert applied(report).players["dee"].role == "out"


@pytest.mark.parametrize(("second", "stalker"), [("Victim", "dee"), ("Stalker", "sam")])
def test_a_wished_for_role_is_taken_unless_several_want_to_stalk(second, stalker):
    game = applied(seen(f"Name,Which role would you like?\nDee,Stalker\nEd,{second}".encode()))
    assert [it for it, player in game.players.items() if player.role == "stalker"] == [stalker]


def test_a_column_can_be_given_another_use():
    data = b"Wer,Name,Chip\nDee,Team A,C0000001"
    report = seen(data, columns={"wer": "name", "#3": "tag"})
    assert report.patch["players"] == {"dee": {"role": "victim", "name": "Dee", "tags": ["C0000001"]}}
    assert 'no column "Werr". Did you mean "wer"?' in seen(data, columns={"Werr": "name"}).problems[0]
    assert "cannot be used as" in seen(data, columns={"Wer": "hat"}).problems[0]


def test_with_no_known_heading_the_columns_are_still_offered():
    report = seen(b"Kuka;Miksi\nDee;x")
    assert [(it.heading, it.examples) for it in report.columns] == [("Kuka", ["Dee"]), ("Miksi", ["x"])]
    assert report.patch == {}
    assert added(seen(b"Dee\nEd", header=0)) == ["Dee", "Ed"]


@pytest.mark.parametrize(
    ("rows", "names"),
    [("Name\tNote\r\nAna Reyes\ta, b\r\nBen Cole\t", BOTH), ("1\tNg, Ben\n2\tDee\n", ["Ng, Ben", "Dee"])],
)
def test_pasted_rows_need_no_headings(rows, names):
    assert added(seen(rows)) == names


def test_an_encoding_can_be_named():
    data = "Name\nJiří Dvořák".encode("cp1250")
    assert '"Jiøí Dvoøák"' in seen(data).notes[0]
    assert added(seen(data, encoding="cp1250")) == ["Jiří Dvořák"]


@pytest.mark.parametrize("book", [xlsx, ods])
def test_a_workbook_is_read_from_its_likeliest_sheet(book):
    cast = [["The cast"], [], ["Name", "Cabin", "Attack", "Tag"], ["Zoë", 12, 3, 3758229333]]
    data = book({"Notes": [["Bring tape"]], "Cast": cast, "Crew": [["Name"], ["Dee"]]})
    report = seen(data, SHIP.game, uid_format="decimal")
    assert report.patch["players"] == {
        "zoe": {"name": "Zoë", "cabin": "12", "attack": 3, "tags": ["E0020755"]}
    }
    assert (report.sheet, report.rows) == ("Cast", [(4, "Zoë")])
    assert 'and not "Notes" or "Crew"' in report.notes[0]
    assert added(seen(data, sheet="crew")) == ["Dee"]


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (xlsx({"A": [["Name"], ["Dee"]]})[:300], "not a workbook that can be read"),
        (zipped({"word/document.xml": "<a/>"}), "not a workbook that can be read"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook that can be read"),
        (xlsx({"A": []}), "it is empty"),
        (xlsx({"A": [["Name"]]}, '<row r="900000"><c r="CA900000"><v>1</v></c></row>'), "CA900000 is filled"),
    ],
    ids=["cut short", "a document", "damaged xls", "empty", "a stray cell"],
)
def test_a_workbook_that_cannot_be_read_is_named(data, told):
    assert told in seen(data).problems[0]


def test_what_is_overwritten_is_shown_and_can_be_kept():
    data = b"Name,Attack\nAda,9\nDee,1"
    (change,) = [it for it in seen(data, SHIP.game).changes if it.overwrites]
    assert (change.name, change.details) == ("Ada", ["attack: from 3 to 9"])
    assert list(seen(data, SHIP.game, add_only=True).patch["players"]) == ["dee"]


def test_replacing_removes_the_unlisted_with_their_signs():
    report = seen(b"Name\nSam\nAna\nDee", replace=True)
    game = applied(report)
    assert (list(game.players), report.summary) == (["sam", "ana", "dee"], "1 player added and 2 removed")
    assert {prop.owner for prop in game.props.values()} == {None, "ana", "dee"}


def test_a_removed_players_cue_does_not_fire_for_everybody():
    cue = {"verdict": "killed", "sound": "bell"}
    cues = {"own": {**cue, "player": "ana"}, "both": {**cue, "player": ["ana", "ben"]}}
    game = validate(merge(SMALL.game.document(), {"cues": cues}), "g")
    after = validate(merge(game.document(), without_player(game, "ana")), "g")
    assert (after.cues["own"].verdict, after.cues["both"].player) == ((), ("ben",))


def test_a_preview_that_is_out_of_date_is_refused():
    data = b"Name,Attack\nAda,9"
    shown = seen(data, SHIP.game).seen
    changed = validate(merge(SHIP.game.document(), {"players": {"ada": {"attack": 5}}}), "g")
    with pytest.raises(InvalidInputError, match="changed since the preview"):
        seen(data, changed).confirmed(shown)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("$2.50", 2.5),
        ("2,50 €", 2.5),
        ("40", 40),
        ("1,200", 1200),
        ("1.200,50", 1200.5),
        ("CHF 1'200.-", 1200),
    ],
)
def test_money_is_read_as_people_write_it(cell, value):
    assert amount(cell) == value


@pytest.mark.parametrize("cell", ["1.234", "lots", "-3", "1,2,3", "$", "5k"])
def test_money_that_could_be_misread_is_refused(cell):
    with pytest.raises(InvalidInputError):
        amount(cell)
