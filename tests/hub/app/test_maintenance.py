from hub.rounds import new_round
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
        new_round(night.hub, read_game(SMALL))
        night.chores.do()
    assert Backups(Rounds(tmp_path)).newest().round == 2
