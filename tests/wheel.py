"""Check a plain install: python -m tests.wheel.

It builds the wheel, installs it with pip into an empty environment, and runs each demo from another folder.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import psutil

from tests.hubs import TOKEN, Api
from tests.parts import ROOT, free_port, until

PACKAGES = ("deploy", "firmware", "hub", "nodes", "props")
# Python runs this as it starts. It hides Mosquitto, as on a machine that has no system package.
NO_MOSQUITTO = """
import shutil
which = shutil.which
shutil.which = lambda name, *more, **named: None if name == "mosquitto" else which(name, *more, **named)
"""


def install(folder):
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    tracked = subprocess.run(
        ["git", "ls-files", *PACKAGES], cwd=ROOT, capture_output=True, text=True, check=True
    )
    hook = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    fetched = [path for each in hook["hooks"]["custom"]["libraries"] for path in each["files"].values()]
    missing = {*tracked.stdout.splitlines(), *fetched} - set(zipfile.ZipFile(wheel).namelist())
    assert not missing, f"not in the wheel: {sorted(missing)}"
    subprocess.run([*pip, "install", wheel], check=True)
    (folder / "sitecustomize.py").write_text(NO_MOSQUITTO)
    return folder / "venv/bin/pfahler"


def watch_demo(pfahler, folder, rules):
    port = free_port()
    hub = Api(f"http://127.0.0.1:{port}")
    env = {**os.environ, "PFAHLER_TOKEN": TOKEN, "PYTHONPATH": str(folder)}
    command = [pfahler, "demo", "--no-browser", "--port", str(port), "--rules", rules]
    with subprocess.Popen(command, cwd=folder / "venv", env=env) as demo:
        try:
            until(hub.is_healthy, "the demo to start", 60)
            until(
                lambda: any(e["sender"].startswith("node:") and e["ok"] for e in hub.journal()), "a tap", 60
            )
            for path in set(re.findall(r'(?:href|src)="(/[^"#]*)', hub.open("/").read().decode())):
                assert hub.open(path).status == 200, path
            children = psutil.Process(demo.pid).children(recursive=True)
            assert any("stand_in" in " ".join(child.cmdline()) for child in children), "it did not use amqtt"
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    assert not psutil.wait_procs(children, timeout=10)[1], "the demo left a process behind"


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pfahler = install(folder)
        for rules in ("psychostalker", "puzzles", "ship"):
            watch_demo(pfahler, folder, rules)
        for command in ("new night", "print night/game.toml -o cards.pdf", "provision night/game.toml"):
            subprocess.run([pfahler, *command.split()], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    print("The wheel installs and runs.")


if __name__ == "__main__":
    main()
