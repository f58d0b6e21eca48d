"""The search for a fair set-up."""

from contextlib import nullcontext
from math import exp, log
from random import Random

import pytest
from click.testing import CliRunner

from hub.games.psychostalker.cast import equip, patched
from hub.games.psychostalker.plan import fair
from hub.games.psychostalker.plan.belief import Belief
from hub.games.psychostalker.plan.command import command
from hub.games.psychostalker.rehearsal.report import Outcome
from hub.games.psychostalker.rehearsal.run_through import RunThrough
from hub.rules import new_game
from props.gamefile import parse_game
from tests.cases import game_file
from tests.hub.games.psychostalker.sample import SAMPLE
from tests.hub.games.psychostalker.web.desk import Club
from tests.hub.web.pages.reading import post, words
from tests.hubs import EXTENDED
from tests.parts import until


@pytest.fixture
def briefly(monkeypatch):
    for stage in ("SEARCHING", "CHECKING"):
        monkeypatch.setattr(fair, stage, fair.Effort(8, 8, 1))


def true_share(setup):
    """A made-up world, unlike the search's first guesses."""
    victims = sum(player.role == "victim" for player in setup.players.values())
    locks = sum(prop.on is not None for prop in setup.props.values())
    odds = 2.5 * log(victims / setup.house.stalkers / 4) + setup.house.head_start_s / 250 - 0.3 * locks + 0.5
    return 1 / (1 + exp(-odds))


class Dice:
    """Stands in for the workers, so that the true share of every set-up is known."""

    def __init__(self):
        self.seeds = []

    def play(self, setup, seed, games):
        self.seeds.append(seed)
        dice, share = Random(seed), true_share(setup)
        return [
            Outcome("victims" if dice.random() < share else "stalker", 1500, None, [], False)
            for _ in range(games)
        ]


@pytest.mark.parametrize(("more_victims", "wanted"), [(0, 0.5), (5, 0.25), (13, 0.5), (13, 0.8)])
def test_it_comes_near_the_share_and_reports_from_other_luck(monkeypatch, more_victims, wanted):
    dice = Dice()
    monkeypatch.setattr(fair, "Workers", lambda *_: nullcontext(dice))
    setup = patched(SAMPLE.game, {"players": {f"v{n}": {"role": "victim"} for n in range(more_victims)}})
    *progress, found = fair.search(patched(setup, equip(setup)), wanted)
    assert abs(true_share(found.setup) - wanted) < 0.1
    assert progress == sorted(progress)
    assert 0 == progress[0] < 0.9 < progress[-1] < 1
    assert len(set(dice.seeds)) == len(dice.seeds) == (found.searched + found.report["games"]) / fair.BATCH
    assert not new_game(found.setup).check().errors


def test_a_share_that_cannot_be_had_is_owned_up_to(monkeypatch):
    monkeypatch.setattr(fair, "Workers", lambda *_: nullcontext(Dice()))
    *_, found = fair.search(patched(game_file(EXTENDED.name), {"house": {"round_s": 300}}), 0.95)
    assert "That is the nearest to 95% that was found. To help the victims" in " ".join(fair.describe(found))
    assert found.choice.head_start_s <= 100


def test_a_belief_learns_of_one_set_up_from_another_that_is_like_it():
    belief = Belief({"both": (0, 2), "one": (0, 0.2), "other": (0, 0.2), "unlike": (0, 2)})
    for _ in range(20):
        belief.learn({"both": 1, "one": 1}, 6, 8)
    assert belief.odds({"both": 1, "other": 1})[0] == pytest.approx(log(3), abs=0.1)
    assert belief.odds({"unlike": 1}) == (0, 2)


def test_the_command_writes_a_game_that_can_start_and_the_same_on_any_cores(briefly):
    runs = [
        CliRunner().invoke(command, [*first, "--seed", "3", "--cores", cores])
        for first, cores in ((["--fair", str(EXTENDED)], "1"), ([str(EXTENDED), "--fair", "50%"], "2"))
    ]
    assert runs[0].exit_code == 0, runs[0].stderr
    assert runs[0].stdout == runs[1].stdout
    assert parse_game(runs[0].stdout, "the plan").game.house.head_start_s in fair.HEAD_STARTS_S
    for said in ("Searching:", "The victims win", "A round lasts about", "95% interval", "come from a model"):
        assert said in runs[0].stderr


@pytest.mark.parametrize("share", ["50", "nan", "half"])
def test_a_share_that_is_none_is_refused(share):
    result = CliRunner().invoke(command, [str(EXTENDED), f"--fair={share}"])
    assert result.exit_code == 2
    assert "Give one from 0 to 1" in result.stderr


def test_the_button_changes_nothing_until_its_find_is_taken(briefly, monkeypatch, tmp_path):
    monkeypatch.setattr(fair, "Workers", lambda *_: nullcontext(Dice()))
    with Club(EXTENDED, tmp_path) as club:
        host = club.client("host")

        def search():
            assert post(host, "/fair", share=0.5).json["ok"]
            until(lambda: "Use this set-up" in words(host.get("/rehearsal")), "the search")

        assert post(club.client("ana"), "/fair").status_code == 403
        search()
        assert club.referee.last_line == 0
        club.play("join", player="dee")
        assert post(host, "/fair/use").json["code"] == "stale"
        search()
        assert post(host, "/fair/use").json["go"] == "/setup#hiding"
        assert "This is the round’s set-up" in words(host.get("/rehearsal"))
        club.play("start")
        assert club.referee.snapshot().head_start
        assert post(club.client(), "/fair").json["code"] == "wrong_phase"


def test_simulated_players_keep_the_house_rules():
    game = new_game(patched(game_file("theatre.toml"), {"house": {"head_start_s": 200, "round_s": 900}}))
    game.decide(0, {"do": "start"})
    runs = [RunThrough(game, f"house {number}").play() for number in range(25)]
    beats = [beat for run in runs for beat in run.beats]
    assert not {"head_start", "out_of_play", "retreating", "no_longer_fits"} & {
        it.verdict.code for it in beats
    }
    for code in ("killed", "hit", "stalker_slain"):
        assert {it.verdict.detail["stalker"] for it in beats if it.verdict.code == code} == {"sam", "tom"}
    assert min(it.t for it in beats if it.verdict.code == "killed") >= 200
    assert max(run.seconds for run in runs) == 900
    assert all(run.winner for run in runs)
