"""No raw error, code or field name reaches a page."""

import re
from typing import Annotated, Literal

import pytest
from pydantic import Field

from hub.rules.actions import Action, FieldError, Text
from tests.hubs import SHIP, SMALL, DeskHub

RAW = re.compile(r"_|\bfield\b|List|String|Input|valid|None|\{|\bdict|pattern")
WRONG = [None, "", "x" * 5000, -1, 10**30, 1.5, [], ["x"] * 300, {"a": 1}, True]


def order(
    game,
    to_whom: Annotated[list[str], Field(min_length=1, max_length=2)] = ("a",),
    how_many: Annotated[int, Field(ge=1, le=9)] = 1,
    note_text: Text = "a",
    colour: Literal["red"] = "red",
):
    pass


@pytest.mark.parametrize(
    ("field", "value", "advice"),
    [
        ("to_whom", ["a", "b", "c"], "Choose 2 at most."),
        ("to_whom", [], "Choose at least 1."),
        ("how_many", 10, "Give 9 or less."),
        ("how_many", 1.5, "Give a whole number."),
        ("note_text", "", "Fill this in."),
        ("note_text", "x" * 4001, "Keep it to 4000 characters."),
        ("colour", "blue", "Choose one of those that are offered."),
    ],
    ids=range(7),
)
def test_a_field_that_will_not_do_gets_advice_for_a_person(field, value, advice):
    with pytest.raises(FieldError) as raised:
        Action(order, None).fields(None, {"do": "order", field: value})
    assert raised.value.advice == [(field, advice)]
    assert re.match(f"{field}: .* will not do: it should ", str(raised.value))


@pytest.mark.parametrize("file", [SMALL, SHIP])
def test_no_wrong_value_in_any_field_of_any_action_gets_raw_advice(file, tmp_path):
    with DeskHub(file, tmp_path / "data") as desk:
        game, heard = desk.referee.snapshot(), set()
    for name, action in game.actions.items():
        for field in action.json_schema()["properties"].keys() - {"do"}:
            for value in WRONG:
                try:
                    action.fields(game, {"do": name, field: value})
                except FieldError as error:
                    heard |= {advice.message for advice in error.advice}
    assert len(heard) > 10
    assert not [message for message in heard if RAW.search(message)]


def test_the_web_servers_own_errors_are_put_plainly(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as desk:
        desk.app.add_url_rule("/broken", "broken", lambda: 1 / 0)
        for path, status in (("/nowhere", 404), ("/out", 405), ("/broken", 500)):
            response = desk.client("ana").get(path)
            assert response.status_code == status
            assert not re.search("URL|[Ss]erver|Method|Error|Not Found", response.text), response.text
