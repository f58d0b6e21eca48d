"""The real programs that tests use, and ways to wait for them."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PFAHLER = [sys.executable, "-m", "hub"]

DEBIAN_PACKAGES = {
    "mosquitto_passwd": "mosquitto",
    "mosquitto_pub": "mosquitto-clients",
    "mosquitto_sub": "mosquitto-clients",
    "gio": "libglib2.0-bin",
    "ip": "iproute2",
    "wineserver": "wine",
    "nsenter": "util-linux",
    "unshare": "util-linux",
    "systemctl": "systemd",
    "systemd-analyze": "systemd",
    "systemd-sysusers": "systemd",
}


def need(program):
    """The path of a program. Without it the test skips, which in CI is a failure."""
    path = shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if path is None:
        pytest.skip(f"needs {program}: sudo apt install {DEBIAN_PACKAGES.get(program, program)}")
    return path


def need_namespaces():
    if subprocess.run([need("unshare"), "--map-root-user", "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, what="", patience=30):
    """Wait for another thread or process. The patience is generous: it is no measure of speed."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what or condition}"
        time.sleep(0.01)
    return result
