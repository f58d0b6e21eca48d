"""The whole firmware under MicroPython, against Mosquitto."""

import os
import signal

import psutil
import pytest

from firmware.senses import Holding, Tap
from props.broker import new_client
from props.protocol import encode
from props.signals import light_show
from tests.drills.proxy import Proxy
from tests.firmware.micro.board import RunningBoard
from tests.firmware.micro.soak import on_chip_model, soak
from tests.mosquitto import Mosquitto
from tests.nodes.played_hub import PlayedHub
from tests.parts import free_port, until

KEY, BADGE = "04A23B1A6F6180", "A0000001"


@pytest.fixture
def broker():
    with Mosquitto() as broker:
        yield broker


@pytest.fixture
def hub(broker):
    with PlayedHub(broker.address) as hub:
        yield hub


def taps(hub):
    return list({(each["boot"], each["seq"]): each["uid"] for each in hub.reports if "uid" in each}.values())


@pytest.mark.parametrize(
    ("kind", "wiring", "lit"),
    [("pico-w", {}, 1), ("esp32", {"led": "common-anode", "relay": "active-low"}, 0)],
)
def test_a_board_reads_two_tags_at_once_and_drives_its_pins(tmp_path, broker, hub, kind, wiring, lit):
    with RunningBoard(tmp_path, broker.port, kind, battery=True, **wiring) as board:
        levels = board.bench.levels
        board.prints("light locked")
        assert levels["relay"] == 1 - lit
        hub.tell("unlocked", show=light_show("unlocked"), holding=True, relay=True)
        board.do(Holding((KEY, BADGE)))
        until(lambda: [each for each in hub.reports if each.get("uids") == [KEY, BADGE]])
        assert sorted(taps(hub)) == [KEY, BADGE]
        wanted = {"red": 1 - lit, "green": lit, "blue": 1 - lit, "buzzer": 0, "relay": lit}
        until(lambda: wanted.items() <= levels.items(), "a steady green, and the relay")
        assert board.bench.frequencies["buzzer"] == 2093
    status = hub.statuses[0]
    assert (status["board"], status["rssi"], status["battery_v"], status["low_voltage"]) == (
        kind,
        -50,
        3.9,
        False,
    )


def test_a_reader_heals_and_a_dead_one_is_reported(tmp_path, broker, hub):
    with RunningBoard(tmp_path, broker.port) as board:
        board.prints("light locked")
        until(lambda: board.bench.chips["near"].transfers > 200)
        board.bench.chips["near"].hung = True
        until(lambda: hub.statuses[-1]["reader_resets"] == 1)
        board.bench.chips["far"].stuck_at = 0
        board.prints("light reader-fault")
        board.do(Tap(KEY))
        until(lambda: taps(hub) == [KEY] and hub.statuses[-1]["reader"] == "fault")


@pytest.mark.slow
def test_it_polls_and_answers_through_a_stalled_link_and_lost_wifi(tmp_path, broker, hub):
    with Proxy(broker.port) as link, RunningBoard(tmp_path, int(link.url.rpartition(":")[2])) as board:
        board.prints("light locked")
        link.stall()
        board.do(Tap(KEY))
        board.prints("flash saved")
        board.bench.rssi = 0
        link.mend()
        board.do(Tap(BADGE))
        board.prints("flash saved", times=2)
        board.bench.rssi = -70
        until(lambda: taps(hub) == [KEY, BADGE])
    assert len({status["boot"] for status in hub.statuses}) == 1


@pytest.mark.slow
def test_a_long_wait_in_flash_is_sent_in_order_after_a_restart(tmp_path):
    port, uids = free_port(), [f"A{number:07X}" for number in range(30)]
    with RunningBoard(tmp_path, port) as board:
        for uid in uids:
            board.do(Tap(uid))
        board.prints("flash read", times=len(uids))
    with (
        Mosquitto(port=port) as broker,
        PlayedHub(broker.address) as hub,
        RunningBoard(tmp_path, port) as board,
    ):
        until(lambda: taps(hub) == uids)
        until(lambda: [path.name for path in (board.flash / "outbox").iterdir()] == ["state.json"])
    assert hub.statuses[0]["outbox"] == len(uids)


def test_the_largest_messages_do_not_restart_it(tmp_path, broker, hub):
    with RunningBoard(tmp_path, broker.port) as board:
        board.prints("light locked")
        client = new_client(broker.address, "noise")
        client.connect("127.0.0.1", broker.port)
        client.loop_start()
        for leaf in ("state", "verdict", "show", "update") * 3:
            for fields in (
                {"opens_for": [f"{n:014X}" for n in range(110)]},
                {"x": "x" * 1980},
                {"x": "x" * 99999},
            ):
                client.publish(f"pfahler/nodes/door-101/{leaf}", encode(fields), 1).wait_for_publish()
        client.disconnect()
        client.loop_stop()
        hub.tell("unlocked", opens_for=[f"{n:014X}" for n in range(40)])
        board.prints("light unlocked")
        board.do(Tap(KEY))
        board.prints("flash yes")
    assert len({status["boot"] for status in hub.statuses}) == 1


@pytest.mark.slow
def test_the_watchdog_restarts_a_program_that_hangs(tmp_path, broker, hub):
    board = RunningBoard(tmp_path, broker.port)
    main = board.flash / "main.py"
    main.write_text(main.read_text().replace("timeout=8000", "timeout=3000"))
    with board:
        board.prints("light locked")
        [interpreter] = [each for each in psutil.Process().children() if each.cwd() == str(board.flash)]
        os.kill(interpreter.pid, signal.SIGSTOP)
        board.prints("light locked", times=2)


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_the_heap_does_not_grow_over_100000_taps(tmp_path):
    soak(tmp_path, 100_000)


@pytest.mark.slow
def test_the_heap_does_not_grow_with_the_whole_chip_model(tmp_path):
    before, _ = soak(tmp_path, 200, on_chip_model)
    assert before < 112 * 1024, "too little is left for the messages that come in"
