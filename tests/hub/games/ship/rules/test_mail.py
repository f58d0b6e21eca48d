import json
from random import Random

import pytest

from hub.games.ship.rules.views import LETTERS_IN_VIEW
from hub.rules.viewer import HOST, SCREEN
from props.errors import InvalidInputError
from tests.hub.games.ship.rules.crossing import Crossing


def envelope(letter):
    return letter["from"], letter["to"], letter["anonymous"]


def texts(ship, player):
    return [letter["text"] for letter in ship.view(player)["letters"].values() if letter["received"]]


def test_a_letter_reaches_someone_who_is_off_line(ship):
    ship.badge("bo", on=False)
    assert ship.send("ada", to="bo", text=" Tea? ").detail == {"letter": "letter-1"}
    assert envelope(ship.state["letters"]["letter-1"]) == ("ada", "bo", False)
    assert texts(ship, "bo") == [" Tea? "]
    assert ship.view("cy")["letters"] == {}


def test_only_its_reader_can_handle_a_letter(ship):
    ship.send("ada", to="bo", text="Tea?")
    for player in ("ada", "cy"):
        assert ship.reply(player, letter="letter-1", text="Yes").code == "not_yours"
        assert {act(player, letter="letter-1").code for act in (ship.read, ship.report, ship.block)} == {
            "not_yours"
        }
    assert ship.reply("bo", letter="letter-1", text="Yes")[:2] == (True, "sent")
    assert envelope(ship.view("bo")["letters"]["letter-2"]) == ("bo", "ada", False)


def test_an_undone_letter_is_refused_and_one_never_sent_is_unreadable(ship):
    ship.send("ada", to="bo", text="Oops")
    ship.undo(line=ship.line)
    assert ship.reply("bo", letter="letter-1", text="Eh?").code == "not_yours"
    assert ship.view("bo")["players"]["bo"]["unread"] == 0
    with pytest.raises(InvalidInputError, match="letter-2"):
        ship.reply("bo", letter="letter-2", text="Eh?")


def test_in_an_anonymous_thread_the_writer_stays_hidden_and_the_reader_signs(ship):
    ship.send("ada", to="bo", text="I know.", anonymous=True)
    for number, player in enumerate(["bo", "ada", "bo", "ada"], 1):
        ship.reply(player, letter=f"letter-{number}", text="And?")
    ship.reply("ada", letter="letter-2", text="Once more.")
    truth = [("ada", "bo", True), ("bo", "ada", False)] * 2 + [("ada", "bo", True)] * 2
    assert [envelope(letter) for letter in ship.state["letters"].values()] == truth
    assert [envelope(letter) for letter in ship.view("ada")["letters"].values()] == truth[::-1]
    seen = {envelope(letter) for letter in ship.view("bo")["letters"].values()}
    assert seen == {(None, "bo", True), ("bo", None, False)}


def test_mail_is_unread_until_it_is_opened_or_answered(ship):
    def unread():
        return ship.view("bo")["players"]["bo"]["unread"]

    ship.send("ada", to="bo", text="One")
    ship.send("bo", to="bo", text="Two")
    assert (unread(), len(ship.view("bo")["letters"])) == (2, 2)
    ship.reply("bo", letter="letter-1", text="Yes")
    ship.badge("bo", on=False)
    assert unread() == 1
    assert [ship.read("bo", letter="letter-2").code for _ in range(2)] == ["read", "read"]
    assert unread() == 0


def test_a_report_reaches_the_game_master_and_not_the_writer(ship):
    ship.send("ada", to="bo", text="Rude", anonymous=True)
    before = ship.view("ada")
    ship.badge("bo", on=False)
    ship.read("bo", letter="letter-1")
    ship.report("bo", letter="letter-1", reason="Not in play")
    ship.block("bo", letter="letter-1")
    assert (ship.alerts, ship.state["letters"]["letter-1"]["report"]) == (["reported"], "Not in play")
    assert ship.view("ada") == before


@pytest.mark.parametrize("anonymous", [True, False])
def test_a_block_stops_only_that_kind_of_mail_from_that_writer(ship, anonymous):
    first = ship.send("ada", to="bo", text="first", anonymous=anonymous)
    ship.block("bo", letter="letter-1")
    assert ship.send("ada", to="bo", text="held", anonymous=anonymous)[:3] == first[:3]
    ship.send("ada", to="bo", text="other kind", anonymous=not anonymous)
    ship.send("cy", to="bo", text="other writer", anonymous=anonymous)
    assert ship.reply("bo", letter="letter-2", text="A guess").code == "not_yours"
    assert ship.state["letters"]["letter-2"]["held"]
    ship.block("bo", letter="letter-1", on=False)
    ship.send("ada", to="bo", text="again", anonymous=anonymous)
    assert texts(ship, "bo") == ["again", "other writer", "other kind", "first"]


def test_a_block_does_not_show_that_two_threads_have_one_writer(ship):
    for text in ("one", "two"):
        ship.send("ada", to="bo", text=text, anonymous=True)
    ship.block("bo", letter="letter-1")
    assert [letter["blocked"] for letter in ship.view("bo")["letters"].values()] == [False, True]
    ship.block("bo", letter="letter-2", on=False)
    assert [letter["blocked"] for letter in ship.view("bo")["letters"].values()] == [False, True]


def all_that_bo_learns(writer, seed):
    """Bo tries everything at random. `writer` sends him anonymous letters, and both suspects signed ones."""
    ship, chance, learned = Crossing().board(), Random(seed), []
    ship.send(writer, to="bo", text="I know.", anonymous=True)
    for step in range(40):
        ship.at(step)
        letter = f"letter-{chance.randint(1, ship.game.minted['letter'])}"
        suspect, choice = chance.choice(["ada", "cy"]), chance.randrange(9)
        mine = ship.view("bo")["letters"].get(letter, {})
        if choice == 0:
            ship.send(writer, to="bo", text="Still here.", anonymous=True)
        elif choice == 1:
            ship.send(suspect, to="bo", text="Good day.")
        elif choice == 2 and mine.get("to", "") is None:
            ship.reply(writer, letter=letter, text="Guess.")
        elif choice == 3 and ship.replay.entries[-1].input["do"] not in ("undo", "badge"):
            ship.undo(line=ship.line)
        elif choice in (4, 5):
            learned.append(ship.reply("bo", letter=letter, text="Who?"))
        elif choice == 6:
            learned.append(ship.block("bo", letter=letter, on=chance.random() < 0.6))
        else:
            learned.append(chance.choice([ship.read, ship.report])("bo", letter=letter))
        learned += [json.dumps(ship.view("bo")), ship.tap(node="central", tag="bo")]
    ship.end()
    ship.confirm_result()
    return [*learned, ship.view("bo"), ship.game.view(SCREEN), ship.game.view(HOST)]


@pytest.mark.parametrize("seed", range(40))
def test_all_that_a_reader_learns_is_the_same_whoever_wrote(seed):
    assert all_that_bo_learns("ada", seed) == all_that_bo_learns("cy", seed)


def test_a_reply_does_not_tell_how_the_writer_is(ship):
    ship.send("ada", to="bo", text="I know.", anonymous=True)
    usual = ship.reply("bo", letter="letter-1", text="Who?")
    ship.knock_out("ada")
    ship.badge("ada", on=False)
    assert ship.reply("bo", letter="letter-1", text="Who?")[:3] == usual[:3]


def test_no_verdict_names_an_anonymous_writer(ship):
    verdicts = [
        ship.send("ada", to="bo", text="I know.", anonymous=True),
        ship.reply("bo", letter="letter-1", text="Who?"),
        ship.reply("ada", letter="letter-2", text="Guess."),
    ]
    assert "ada" not in str(verdicts).lower()


def test_a_view_holds_the_newest_letters_and_reads_nobody_elses(ship, monkeypatch):
    for number in range(LETTERS_IN_VIEW + 5):
        ship.send("ada", to="bo", text=str(number))
    for walk in ("__iter__", "keys", "values", "items"):
        monkeypatch.setattr(ship.game.letters, walk, None, raising=False)
    assert texts(ship, "bo") == [str(number) for number in range(LETTERS_IN_VIEW + 4, 4, -1)]
    assert ship.view("bo")["players"]["bo"]["unread"] == LETTERS_IN_VIEW + 5


@pytest.mark.parametrize("text", [" ", "\n\t", "\u200b\u00a0\ufeff"])
def test_a_blank_letter_is_not_delivered(ship, text):
    ship.send("ada", to="bo", text="Well?")
    assert ship.send("ada", to="bo", text=text).code == "blank"
    assert ship.reply("bo", letter="letter-1", text=text).code == "blank"
    assert ship.write(as_="The Captain", to=["bo"], text=text).code == "blank"
    assert ship.confide("bo", text=text).code == "blank"
    assert list(ship.state["letters"]) == ["letter-1"]


def test_a_second_report_adds_its_reason_to_the_first(ship):
    ship.send("ada", to="bo", text="Boo")
    for t, reason in enumerate(["It threatens me", "", "It threatens me", "And she followed me"]):
        assert ship.at(t).report("bo", letter="letter-1", reason=reason).ok
    assert ship.state["letters"]["letter-1"]["report"] == "It threatens me\nAnd she followed me"
    assert ship.alerts == ["reported", "reported"]


def test_an_unread_letter_stays_in_view_however_many_follow_it(ship):
    ship.send("cy", to="bo", text="The oldest")
    for _ in range(101):
        ship.send("bo", to="ada", text="Chatter")
    assert "letter-1" in ship.view("bo")["letters"]
    ship.read("bo", letter="letter-1")
    assert "letter-1" not in ship.view("bo")["letters"]


def test_what_an_anonymous_writer_does_with_a_reply_does_not_name_them(ship):
    ship.send("ada", to="bo", text="I know.", anonymous=True)
    ship.reply("bo", letter="letter-1", text="Who?")
    verdicts = [getattr(ship, do)("ada", letter="letter-2") for do in ("read", "report", "block")]
    ship.badge("ada", on=False)
    verdicts += [ship.reply("ada", letter="letter-2", text="Me"), ship.read("ada", letter="letter-1")]
    assert [verdict.code for verdict in verdicts[3:]] == ["offline", "not_yours"]
    assert "Ada" not in repr([verdicts, ship.state["alerts"]])
