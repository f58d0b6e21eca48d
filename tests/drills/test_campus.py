import subprocess
import sys

import pytest

from tests.parts import ROOT, need, need_namespaces


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "kills", "taps"), [("cluster", 1, 18), ("bridge", 2, 42)])
def test_no_tap_is_lost_or_doubled_when_a_member_dies(kind, kills, taps):
    need_namespaces()
    need({"cluster": "rabbitmq-server", "bridge": "mosquitto"}[kind])
    command = [sys.executable, "-m", "tests.drills.campus", kind, "--nodes", "6", "--kills", str(kills)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{taps} taps, each in the journal once" in done.stdout
