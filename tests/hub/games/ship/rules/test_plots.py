import pytest

from props.errors import InvalidInputError
from tests.hub.games.ship.rules.crossing import HOUR, Crossing


@pytest.fixture
def ship():
    return Crossing(players={"bo": {"faction": "Crew"}, "cy": {"faction": "crew"}}).board()


def readers(ship):
    return [letter["to"] for letter in ship.state["letters"].values()]


@pytest.mark.parametrize(
    ("to", "wanted"),
    [
        ({"to": ["cy", "Ada", "cy"]}, ["ada", "cy"]),
        ({"faction": "CREW", "to": ["bo"]}, ["bo", "cy"]),
        ({"everybody": True}, ["ada", "bo", "cy"]),
    ],
)
def test_each_reader_gets_one_copy_and_sees_no_other(ship, to, wanted):
    assert ship.write(as_="The Captain", text="Fog ahead.", **to).code == "sent"
    assert readers(ship) == wanted
    [letter] = ship.view("cy")["letters"].values()
    assert (ship.game.name(letter["from"]), letter["to"]) == ("The Captain", "cy")


@pytest.mark.parametrize(("to", "fault"), [({}, "for nobody"), ({"faction": "Crow"}, "one of: Crew")])
def test_a_letter_needs_somebody_to_read_it(ship, to, fault):
    with pytest.raises(InvalidInputError, match=fault):
        ship.write(as_="The Captain", text="Fog ahead.", **to)


def test_staff_read_an_answer_and_write_back(ship):
    ship.write(as_="A friend", text="Beware.", everybody=True, anonymous=True)
    assert ship.reply("ada", letter="letter-1-bo", text="Not mine").code == "not_yours"
    ship.reply("bo", letter="letter-1-bo", text="Of what?")
    assert ship.state["letters"]["letter-2"]["to"] == "staff:A friend"
    assert ship.write_back(letter="letter-1-bo", text="No").code == "not_yours"
    ship.write_back(letter="letter-2", text="Of the claret.")
    assert ship.state["letters"]["letter-2"]["read"]
    assert "A friend" not in repr(ship.view("bo"))
    assert {letter["thread"] for letter in ship.view("bo")["letters"].values()} == {"letter-1-bo"}


def test_a_letter_waits_for_its_time_and_reaches_a_latecomer(ship):
    assert ship.write(as_="Cook", text="Dinner.", everybody=True, at="2027-06-04T20:00").code == "scheduled"
    assert ship.game.deadline() == 2 * HOUR
    ship.at(HOUR).join("di")
    ship.remove("cy")
    assert (readers(ship), "Dinner" in repr(ship.view("ada"))) == ([], False)
    assert ship.at(3 * HOUR).send("ada", to="bo", text="Hungry?").detail == {"letter": "letter-2"}
    assert readers(ship) == ["ada", "bo", "di", "bo"]
    assert (ship.state["letters"]["letter-1-di"]["t"], ship.game.deadline()) == (2 * HOUR, None)
    ship.undo(line=ship.line)
    assert readers(ship) == ["ada", "bo", "di"]
    assert ship.replayed()["state"]["letters"] == ship.state["letters"]


def test_a_waiting_letter_can_be_recalled_and_none_is_sent_after_the_end(ship):
    for _ in range(2):
        ship.write(as_="Cook", text="Dinner.", to=["ada"], at="2027-06-04T20:00")
    assert [ship.recall(letter="letter-1").code for _ in range(2)] == ["recalled", "too_late"]
    ship.end()
    ship.at(3 * HOUR).tick()
    assert (readers(ship), ship.game.deadline()) == ([], None)


def test_this_minute_is_now_and_an_earlier_one_is_refused(ship):
    ship.at(HOUR + 30)
    codes = [
        ship.write(as_="Cook", text="Hi", to=["ada"], at=f"2027-06-04T{at}").code for at in ("19:00", "18:59")
    ]
    assert codes == ["sent", "too_late"]


def test_a_secret_handed_over_is_on_that_sheet_alone(ship):
    verdict = ship.confide("bo", text="The purser is your brother.")
    assert [told["text"] for told in ship.view("bo")["players"]["bo"]["confided"]] == [
        "The purser is your brother."
    ]
    assert ship.news("bo") == ["You have learnt a secret. It is on your sheet."]
    assert "brother" not in repr([verdict, ship.view("ada")])
