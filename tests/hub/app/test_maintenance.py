from hub.rounds import begin_round
from hub.storage.backups import Backups
from hub.storage.rounds import Rounds
from props.gamefile import read_game
from tests.hubs import SMALL, Api, DeskHub, live_hub


def test_a_hub_that_is_stopped_leaves_a_backup_of_every_line(tmp_path):
    with live_hub(SMALL, tmp_path) as hub:
        Api(hub.url).do("start")
        Api(hub.url).do("pause")
    assert Backups(Rounds(tmp_path)).newest().lines == 2


def test_a_new_round_is_backed_up_at_once(tmp_path):
    with DeskHub(SMALL, tmp_path) as night:
        night.chores.do()
        begin_round(night.hub.referee, night.hub.rounds, read_game(SMALL))
        night.chores.do()
    assert Backups(Rounds(tmp_path)).newest().round == 2
