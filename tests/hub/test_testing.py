"""The test kit passes sound games, and fails each kind of unsound one."""

import pytest

from hub import testing
from hub.games import installed, spec_of
from hub.rules.verdict import accept
from hub.testing import CHECKS, CheckFailedError, Script
from props.gamefile import read_game
from tests.hubs import SHIP, SMALL
from tests.plugins import EXAMPLE, on_the_path, register

PLAY = {
    SMALL: [
        {"do": "start"},
        {"do": "take", "player": "ana", "prop": "key-bronze"},
        {"do": "kill", "player": "ben"},
        {"do": "pause"},
        {"do": "resume"},
        {"do": "end"},
    ],
    SHIP: [{"do": "hint", "text": "Look aft."}, {"do": "pause"}, {"do": "resume"}],
}


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("game", PLAY, ids=lambda path: path.stem)
def test_the_built_in_games_pass(game, check):
    check(Script(read_game(game), [{"t": 10.0 * n, **given} for n, given in enumerate(PLAY[game])]))


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("rules", installed())
def test_each_sample_passes(rules, check):
    check(Script(spec_of(rules).read_sample(), [{"t": 1.0, "do": "tick"}, {"t": 2.0, "do": "pause"}]))


@pytest.fixture
def beacons(tmp_path):
    register(tmp_path, beacons="pfahler_beacons:SPEC")
    with on_the_path(tmp_path, EXAMPLE):
        yield spec_of("beacons").game


def script(**secrets):
    return Script.read(EXAMPLE / "game.toml", EXAMPLE / "taps.jsonl", secrets)


@pytest.mark.parametrize("check", [testing.undo, testing.late_reports, testing.restart])
def test_state_outside_the_tables_fails(beacons, monkeypatch, check):
    def tap(game, **_):
        game.taps = getattr(game, "taps", 0) + 1
        return accept("found", "")

    state = beacons.state
    tap.__annotations__ = beacons.actions["tap"].rule.__annotations__
    monkeypatch.setattr(beacons.actions["tap"], "rule", tap)
    monkeypatch.setattr(beacons, "state", lambda game: state(game) | {"taps": getattr(game, "taps", 0)})
    with pytest.raises(CheckFailedError, match=r"taps.*Keep all state in tables"):
        check(script())


def test_a_view_with_anothers_secret_fails(beacons):
    testing.secrecy(script(tower=["ana"]))
    with pytest.raises(CheckFailedError, match="player:ana holds 'tower'"):
        testing.secrecy(script(tower=["ben"]))


def test_a_view_with_a_tag_fails(beacons, monkeypatch):
    monkeypatch.setattr(beacons, "view", lambda game, _: game.setup.document())
    with pytest.raises(CheckFailedError, match=r"screen holds 'A0.*01'"):
        testing.secrecy(script())


def test_a_player_who_may_end_the_game_fails(beacons, monkeypatch):
    monkeypatch.setattr(beacons, "permit", lambda _game, _viewer, given, _scanned: given)
    with pytest.raises(CheckFailedError, match='may send "end"'):
        testing.secrecy(script())


def test_a_view_without_the_call_for_help_fails(beacons, monkeypatch):
    monkeypatch.setattr(beacons, "view", lambda *_: {})
    with pytest.raises(CheckFailedError, match="missing from a view"):
        testing.calls_for_help(script())


def test_a_refused_call_for_help_fails(beacons, monkeypatch):
    monkeypatch.setattr("hub.rules.shared.is_own_safety", lambda *_: False)
    with pytest.raises(CheckFailedError, match="is refused"):
        testing.calls_for_help(script())
