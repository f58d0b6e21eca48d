import pytest

from hub.rounds import RoundRefusedError, begin_round
from hub.storage import atomic_files
from hub.storage.errors import StorageError
from hub.storage.rounds import Rounds
from hub.storage.store import Journal
from props.gamefile import read_game
from tests.hubs import SMALL, DeskHub

CAST = {"stalker": "sam", "playing": ["ana", "ben"]}


@pytest.fixture
def hub(tmp_path):
    with DeskHub(SMALL, tmp_path) as hub:
        yield hub


def next_round(hub):
    begin_round(hub.referee, hub.hub.rounds, read_game(SMALL))


@pytest.mark.parametrize("route", ["round", "forget"])
@pytest.mark.parametrize("played", [[], ["start", "end", "confirm_result"]])
def test_no_round_begins_during_a_call_for_help(hub, played, route):
    for action in played:
        hub.do(action)
    hub.do("help", player="ana")
    answer = hub.client().post(f"/evening/{route}", json=CAST).json
    assert (answer["ok"], "all-clear" in answer["message"]) == (False, True)
    assert "Give the all-clear first" in hub.client().get("/evening").text
    assert (list(hub.referee.game.calls), hub.hub.rounds.numbers()) == (["ana"], [1])
    hub.do("all_clear")
    assert hub.client().post(f"/evening/{route}", json=CAST).json["ok"]


def test_nor_whoever_asks_for_it(hub):
    hub.do("help", player="ana")
    with pytest.raises(RoundRefusedError):
        next_round(hub)


@pytest.mark.parametrize(
    "meanwhile", [{"do": "help", "player": "ana"}, {"do": "start"}, {"do": "edit", "patch": {"title": "New"}}]
)
def test_what_happens_while_a_new_round_is_being_planned_is_not_thrown_away(hub, monkeypatch, meanwhile):
    def late(*arguments):
        hub.referee.submit(meanwhile)
        begin_round(*arguments)

    monkeypatch.setattr("hub.web.evening.begin_round", late)
    assert not hub.client().post("/evening/round", json=CAST).json["ok"]
    assert hub.hub.rounds.numbers() == [1]


def refuse(*_, **__):
    raise StorageError("The disk is full.")


@pytest.mark.parametrize("can_delete", [True, False])
@pytest.mark.parametrize("step", ["sync_folder", "begin_writing", "write"])
def test_a_new_round_that_fails_half_way_hides_no_later_play(hub, tmp_path, step, can_delete):
    hub.wait(50)
    before = hub.referee.round, hub.referee.clock.now()
    with pytest.MonkeyPatch.context() as broken:
        broken.setattr(atomic_files if step == "sync_folder" else Journal, step, refuse)
        if not can_delete:
            broken.setattr(Rounds, "delete", lambda rounds, number: rounds.files(number) and refuse())
        with pytest.raises(StorageError):
            next_round(hub)
    assert (hub.referee.round, hub.referee.clock.now()) == before
    assert hub.hub.rounds.numbers() == ([1] if can_delete else [1, 2])
    assert hub.do("start").ok
    hub.chores.do()
    hub.referee.close()
    with DeskHub(SMALL, tmp_path, hub.kernel) as again:
        assert (again.referee.round, again.referee.game.phase) == (before[0], "running")


def test_a_new_round_with_no_line_yet_is_the_one_that_goes_on(hub, tmp_path):
    next_round(hub)
    hub.referee.close()
    hub.hub.rounds.path(2).with_suffix(".sqlite-answered").unlink()
    with DeskHub(SMALL, tmp_path, hub.kernel) as again:
        assert again.referee.round == hub.referee.round
