"""Two rounds that differ only in what a viewer may not know must give that viewer the same bytes.

Every route of the app is asked, so a page that is added later is covered too.
"""

import re
import shutil
from contextlib import ExitStack
from itertools import product

import pytest
from werkzeug.routing import IntegerConverter

from tests.hub.web.pages.reading import variant
from tests.hubs import EXTENDED, DeskHub, viewer

ELSEWHERE = {
    "props": {
        "key-bronze": {"at": "room-202"},
        "lock-silver": {"on": "door-102"},
        "ball-2": {"at": "room-201"},
        "clue-1": {"at": "hall-1", "text": "Look under the oak."},
        "artifact": {"at": "quad"},
    }
}
# Ana is a victim, Ben a zombie and Sam the stalker. Only Cho's round differs, and she is never the viewer.
BOTH = [{"do": "start"}, {"do": "kill", "player": "ben", "at": "hall-2"}]
ONE = [
    {"do": "arrive", "player": "cho", "at": "room-202"},
    {"do": "take", "player": "cho", "prop": "artifact"},
    {"do": "attach", "prop": "key-bronze", "door": "door-101"},
    {"do": "read", "player": "cho", "prop": "clue-1"},
    {"do": "hint", "player": "cho", "text": "Try upstairs."},
]
OTHER = [
    {"do": "arrive", "player": "cho", "at": "stairs"},
    {"do": "take", "player": "cho", "prop": "ball-1"},
    {"do": "attach", "prop": "key-gold", "door": "door-101"},
    {"do": "foul", "player": "cho", "rule": "Ran on the stairs"},
    {"do": "hint", "player": "cho", "text": "Try the cellar."},
]
PHASES = {"setup": None, "running": [], "paused": [{"do": "help", "player": "cho"}], "over": [{"do": "end"}]}
WORDS = ["cho", "player:cho", "gm", "key-gold", "door-101", "1"]


@pytest.fixture
def rounds(tmp_path):
    with ExitStack() as stack:

        def played_to(phase):
            one = stack.enter_context(DeskHub(variant(EXTENDED, tmp_path / "a"), tmp_path / "a" / "data"))
            setup, secret_store = one.referee.setup, one.hub.secret_store
            secret_store.secrets("codes", [f"{s}/{i}" for s in ("props", "doors") for i in getattr(setup, s)])
            secret_store.secrets("players", setup.players)
            secret_store.secrets("staff", ["host", "screen"])
            (data := tmp_path / "b" / "data").mkdir(parents=True)
            shutil.copy(tmp_path / "a" / "data" / "secrets.json", data)
            other = stack.enter_context(DeskHub(variant(EXTENDED, tmp_path / "b", ELSEWHERE), data))
            for desk, own in ((one, ONE), (other, OTHER)):
                for given in [] if PHASES[phase] is None else [*BOTH, *own, *PHASES[phase]]:
                    desk.wait(7)
                    desk.referee.submit(dict(given))
                assert desk.referee.snapshot().phase == phase
            return one, other

        yield played_to


def scanned_codes(desk):
    """Things that look alike in both rounds to someone who stands before them."""
    return list(desk.hub.secret_store.secrets("codes", ["props/key-bronze", "doors/exit-east"]).values())


def requests(desk):
    routes = desk.app.url_map.bind("localhost")
    for rule in desk.app.url_map.iter_rules():
        # The doctor's page shows times that it measures, and nothing of the game.
        if rule.endpoint.rpartition(".")[2] == "static" or rule.rule == "/doctor":
            continue
        choices = {}
        for name, converter in rule._converters.items():
            numbers = range(9) if isinstance(converter, IntegerConverter) else None
            known = {"code": scanned_codes(desk), "token": ["wrong"]}.get(name)
            choices[name] = known or numbers or sorted(getattr(converter, "items", WORDS))
        for method, values in product(rule.methods - {"HEAD", "OPTIONS"}, product(*choices.values())):
            yield method, routes.build(rule.endpoint, dict(zip(choices, values, strict=True)), method)


def responses(desk, who, methods=("GET", "POST")):
    client, found = desk.client(who), {}
    for method, path in sorted(set(requests(desk))):
        if method in methods:
            with client.open(path, method=method, json={} if method == "POST" else None) as response:
                assert response.status_code != 500, path
                is_stream = response.mimetype == "text/event-stream"
                body = next(response.response) if is_stream else response.data
            # Two are drawn by lot when a hub starts, and the third is timed.
            body = re.sub(
                b'%s|"cursor":"[0-9a-f]+|"waited_ms":[0-9]+' % desk.referee.round.encode(), b"", body
            )
            found[method, path] = (response.status_code, body.decode(errors="replace"))
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("who", "phase"),
    [
        pair
        for pair in product(["ana", "ben", "sam", "host", "screen"], PHASES)
        if pair != ("host", "setup")  # He hides everything himself.
    ],
)
def test_no_response_tells_a_secret(rounds, who, phase):
    one, other = rounds(phase)
    got, got_elsewhere = responses(one, who), responses(other, who)
    assert got["GET", "/"][0] == got["GET", "/api/stream"][0] == 200
    for request in got:
        assert got[request] == got_elsewhere[request], request

    secret_store, setup = one.hub.secret_store, one.referee.setup
    others = {"gm", "host", *setup.players} - {who}
    secrets = [one.hub.token(viewer(name)) for name in others]
    secrets += [f'"{code}"' for code in set(secret_store.known("codes").values()) - set(scanned_codes(one))]
    for request, (_, body) in got.items():
        assert not [s for s in [*secrets, *setup.tag_owners] if s in body.replace("&#34;", '"')], request


@pytest.mark.slow
def test_the_two_rounds_do_differ_for_the_game_master(rounds):
    one, other = (responses(desk, "gm", ["GET"]) for desk in rounds("running"))
    differing = {path for (method, path), response in one.items() if other[method, path] != response}
    assert {"/", "/api/state", "/api/stream", "/journal", "/evening", "/correct/players/cho"} <= differing


def test_a_stranger_gets_only_the_sign_in_page(rounds):
    desk, _ = rounds("running")
    for method, path in set(requests(desk)):
        response = desk.app.test_client().open(path, method=method)
        assert response.status_code in (401, 404) or path in ("/in", "/out", "/healthz", "/openapi.json"), (
            path
        )
        assert desk.referee.setup.title not in response.text


def test_the_host_sees_everything_only_after_a_look_that_is_logged(rounds):
    desk, _ = rounds("paused")
    host = desk.client("host")
    assert 'id="map"' not in host.get("/").text
    host.post("/api/actions", json={"do": "look"})
    assert 'id="map"' in host.get("/").text
    assert "The host looks at everything" in desk.client().get("/journal").text
    host.post("/api/actions", json={"do": "resume"})
    assert 'id="map"' not in host.get("/").text
    assert host.get("/journal").status_code == 403
