"""The API does what its description says, and each game's files fit their schema."""

import json
import tomllib
from functools import partial

import pytest
import schemathesis
from click.testing import CliRunner
from hypothesis import given, settings
from jsonschema import Draft202012Validator
from schemathesis import checks

from hub.app.commands import main
from hub.games import installed, spec_of
from hub.starter import starter_of
from hub.web.description.shapes import OPERATIONS
from props.gamefile.schema import file_schema
from tests.hubs import GAMES, SMALL, TOKEN, DeskHub

checks.load_all_checks()
CHECKS = checks.CHECKS.get_by_names(
    [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_schema_conformance",
    ]
)


@pytest.fixture(params=installed())
def hub(request, tmp_path):
    (tmp_path / "game.toml").write_text(spec_of(request.param).read_sample().text, encoding="utf-8")
    with DeskHub(tmp_path / "game.toml", tmp_path / "data") as desk:
        yield desk


def operations(document):
    return {
        f"{method.upper()} {path}": it
        for path, methods in document["paths"].items()
        for method, it in methods.items()
    }


def test_every_route_and_action_is_described(hub):
    document = hub.app.test_client().get("/openapi.json").json
    schemathesis.openapi.from_dict(document).validate()
    assert OPERATIONS.keys() <= operations(document).keys()
    assert [name for name, operation in operations(document).items() if not operation["summary"]] == []
    inputs = document["paths"]["/api/actions"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert inputs["discriminator"]["mapping"].keys() == hub.referee.snapshot().actions.keys()
    assert document["components"]["schemas"]["DoHint"]["required"] == ["do", "text"]


def send(examples, operation, headers):
    @settings(max_examples=examples)
    @given(case=operation.as_strategy())
    def conforms(case):
        case.call_and_validate(headers=headers, checks=CHECKS)

    conforms()


@pytest.mark.slow
def test_generated_requests_get_the_described_answers(hub):
    hub.do("hint", text="So that the journal has a line.")
    schema = schemathesis.openapi.from_wsgi("/openapi.json", hub.app)
    headers = {"Authorization": f"Bearer {TOKEN}"}
    for found in schema.get_all_operations():
        operation = found.ok()
        if operation.path == "/healthz":
            # This hub has no broker, so the answer is the described 503.
            operation.Case().call_and_validate(checks=CHECKS[1:])
        elif operation.path != "/api/stream":
            send(40 if operation.path == "/api/actions" else 4, operation, headers)
    assert hub.referee.last_line > 1


def faults(rules, text):
    document = json.loads(json.dumps(tomllib.loads(text), default=str))
    return [error.message for error in Draft202012Validator(file_schema(rules)).iter_errors(document)]


@pytest.mark.parametrize("rules", installed())
def test_a_games_sample_and_starter_fit_its_schema(rules):
    Draft202012Validator.check_schema(file_schema(rules))
    assert faults(rules, spec_of(rules).read_sample().text) == []
    assert faults(rules, starter_of(rules).write(None, 4, None)) == []


@pytest.mark.parametrize("path", sorted(GAMES.glob("*.toml")), ids=lambda path: path.name)
def test_each_game_of_the_tests_fits(path):
    text = path.read_text(encoding="utf-8")
    assert faults(tomllib.loads(text)["rules"], text) == []


def test_the_schema_takes_what_people_type_and_refuses_a_slip():
    of_a_chase, text = partial(faults, "psychostalker"), SMALL.read_text()
    assert of_a_chase(text + '[cues]\nscream = { verdict = "Killed", sound = "bell" }') == []
    assert "'titel' was unexpected" in of_a_chase(f'titel = "Dark"\n{text}')[0]
    assert "'sond' was unexpected" in of_a_chase(text + '[cues]\nscream = { sond = "bell" }')[0]


def test_the_hub_and_the_command_give_the_same_schema(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as hub:
        served, missing = (hub.app.test_client().get(f"/schemas/{name}.json") for name in ("ship", "chess"))
    assert served.json == json.loads(CliRunner().invoke(main, ["schema", "--rules", "ship"]).stdout)
    assert missing.status_code == 404
