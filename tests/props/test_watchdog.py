import secrets
import socket
import tempfile
from contextlib import suppress

import pytest

from props.watchdog import Watchdog


@pytest.fixture(params=["path", "abstract"])
def systemd(request):
    """A socket of the kind that systemd listens on, and the name that it gives a service for it."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
        name = f"{folder}/notify" if request.param == "path" else f"@pfahler-{secrets.token_hex(8)}"
        line.bind(name.replace("@", "\0"))
        line.setblocking(False)
        yield line, name


def heard(line):
    messages = []
    with suppress(BlockingIOError):
        while True:
            messages.append(line.recv(100).decode())
    return messages


def test_a_busy_loop_beats_four_times_in_each_timeout(systemd):
    line, name = systemd
    now = 0
    dog = Watchdog({"NOTIFY_SOCKET": name, "WATCHDOG_USEC": "20000000"}, lambda: now)
    dog.ready()
    while now < 20:
        dog.beat()
        now += 0.25
    dog.stopping()
    assert heard(line) == ["READY=1", *["WATCHDOG=1"] * 4, "STOPPING=1"]


def test_a_unit_with_no_watchdog_gets_no_beats(systemd):
    line, name = systemd
    dog = Watchdog({"NOTIFY_SOCKET": name})
    dog.ready()
    dog.beat()
    assert heard(line) == ["READY=1"]


def test_a_systemd_that_does_not_read_holds_nothing_up(systemd):
    line, name = systemd
    dog = Watchdog({"NOTIFY_SOCKET": name})
    for _ in range(2000):
        dog.ready()
    assert set(heard(line)) == {"READY=1"}
