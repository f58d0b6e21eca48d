"""The board's search under MicroPython, against the hub's announcement, on a network of the test's own."""

from tests.firmware.micro.interpreter import run_with
from tests.network import two_machines
from tests.props.test_discovery import announce

FIND = """
import time
def find(prefix, tries):
    for _ in range(tries):
        search = Search(prefix, "192.168.8.50")
        for _ in range(50):
            time.sleep_ms(10)
            if found := search.found():
                return found
        search.close()
print(find("pfahler", 60), find("club/ship", 60), find("pfahl", 1))
"""


def test_a_board_finds_the_hub_of_its_own_game_at_the_address_that_it_reaches(tmp_path):
    with two_machines() as (hub, board):
        hub.plug("eth0", "10.1.1.2", board, "10.1.1.50")
        board.ip("address flush dev eth0")
        hub.plug("wlan0", "192.168.8.2", board, "192.168.8.50")
        board.ip("route add default dev wlan0")
        announce(hub, "club/ship", 1884)
        announce(hub, "pfahler", 1883)
        found = run_with("firmware.micro.mdns", FIND, tmp_path, board.enter)
    assert found == "('192.168.8.2', 1883) ('192.168.8.2', 1884) None"


def test_an_answer_that_is_cut_short_or_random_is_no_hub(tmp_path):
    script = """
import random
random.seed(1)
found, heading = set(), bytes.fromhex("000184000000000300000000")
for _ in range(3000):
    answer = heading + bytes(random.choice([0, 0, 0, 1, 4, 16, 33, 192]) for _ in range(60))
    try:
        found.add(broker_in(answer[: random.randrange(73)], "pfahler", "192.168.8.50"))
    except (IndexError, ValueError):
        pass
print(found)
"""
    assert run_with("firmware.micro.mdns", script, tmp_path) == "{None}"
