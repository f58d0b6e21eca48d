"""What the drill does to a game. Each fault returns at the moment that all is in order again."""

import json
import secrets
import socket
import subprocess
import threading
import time
from contextlib import contextmanager

from tests.drills.disk import filled
from tests.drills.night import DrillError
from tests.hubs import TOKEN
from tests.parts import ROOT, until

FLOOD = 1500


def _a_while(night, most_s):
    time.sleep(night.dice.uniform(0, most_s))


def _a_correction(night):
    prop = night.dice.choice(["key-bronze", "key-silver", "key-gold"])
    taps = [entry["line"] for entry in night.hub.journal()[-40:] if entry["input"]["do"] == "tap"]
    undo = [{"do": "undo", "line": night.dice.choice(taps)}] if taps else []
    return night.dice.choice([{"do": "place", "prop": prop, "at": "hall-1"}, *undo])


def kill_hub(night):
    """With a report and a request on their way to it, or else while it is starting."""
    correcting = threading.Thread(target=night.send, args=(_a_correction(night),))
    _a_while(night, 0.3)
    correcting.start()
    night.dice.choice(night.doors).tap(night.dice.choice(night.uids))
    _a_while(night, 0.004)
    night.hub.kill()
    if night.dice.random() < 0.2:
        night.hub.start(wait=False)
        _a_while(night, 0.7)
        night.hub.kill()
    night.hub.start()
    correcting.join()


def kill_broker(night):
    night.broker.kill()
    night.send(_a_correction(night))
    _a_while(night, 3)
    night.broker.start()


def kill_node(night):
    """While taps wait in its outbox."""
    door = night.dice.choice(night.doors)
    door.proxy.cut()
    for uid in night.dice.sample(night.uids, 3):
        door.tap(uid)
    door.kill()
    door.proxy.mend()
    door.start()
    until(lambda: door.light, f"{door.name} to start", 120)


@contextmanager
def _a_link(night, most_s):
    link = night.dice.choice([night.hub_link, *(door.proxy for door in night.doors)])
    yield link
    night.send(_a_correction(night))
    _a_while(night, most_s)
    link.mend()


def cut_link(night):
    with _a_link(night, 4) as link:
        link.cut()


def stall_link(night):
    with _a_link(night, 9) as link:
        link.stall()


def delay_link(night):
    with _a_link(night, 3) as link:
        link.delay_s = night.dice.uniform(0.1, 0.6)


def repeat_reports(night):
    until(lambda: night.overheard and night.bystander.is_connected(), "a report to repeat")
    for topic, payload in night.dice.choices(list(night.overheard), k=20):
        night.bystander.publish(topic, payload, qos=1).wait_for_publish(10)


def fill_disk(night):
    with filled(night.disk):
        # Until its log has to grow, SQLite writes into room that it already has.
        while (answer := night.hub.request("/api/actions", {"do": "tick"}))[0] == 200:
            night.sent.append(answer[1]["line"])
        until(lambda: not night.hub.is_healthy(), "the hub to say that its disk is full")
        _a_while(night, 2)


def second_hub(night):
    second = subprocess.run(night.hub.command, capture_output=True, text=True, timeout=60, cwd=ROOT)
    if second.returncode != 2 or "Another hub" not in second.stderr:
        raise DrillError(f"a second hub was not turned away: {second.stderr}")


def flood(night):
    until(lambda: night.hub.is_healthy() and night.bystander.is_connected(), "the broker")
    report = {"v": 1, "boot": secrets.token_hex(4), "type": "tap", "uid": "DEADBEEF"}
    for seq in range(FLOOD):
        night.bystander.publish("pfahler/nodes/door-202/report", json.dumps({**report, "seq": seq}), qos=1)
    until(lambda: "node_flooding" in night.hub.alerts(), "the flood to be told")


def leave_stream_unread(night):
    """It stays open and unread until the hub is next killed, or the game is over."""
    sock = night.keep(socket.socket())
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    sock.connect(("127.0.0.1", night.hub.port))
    sock.sendall(f"GET /api/stream HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
    _a_while(night, 2)


OTHERS = (
    kill_broker,
    kill_node,
    cut_link,
    stall_link,
    delay_link,
    repeat_reports,
    fill_disk,
    second_hub,
    flood,
    leave_stream_unread,
)
