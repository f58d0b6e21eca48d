"""MicroPython for the tests: the one on the PATH, or else the one that .ci/install-micropython installs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from deploy.micro_image import as_one_file

INSTALLED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pfahler/micropython/bin")


def need_micropython():
    """Its path. Its folder is put on the PATH, for this process and those that it starts."""
    if not shutil.which("micropython"):
        if not (INSTALLED / "micropython").exists():
            pytest.skip("needs micropython: run .ci/install-micropython")
        os.environ["PATH"] += f"{os.pathsep}{INSTALLED}"
    return shutil.which("micropython")


def run_with(module, script, folder, enter=()):
    """Run a script under MicroPython, after one of the firmware's modules. Returns what it prints."""
    (folder / "module.py").write_bytes(as_one_file(module))
    (folder / "script.py").write_text(f"from module import *\n{script}")
    done = subprocess.run(
        [*enter, need_micropython(), "script.py"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:] + done.stdout[-3000:]
    return done.stdout.strip()
