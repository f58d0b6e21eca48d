"""A real Windows Python under Wine, with Pfahler installed in it from its wheel."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.hubs import TOKEN
from tests.parts import ROOT, need

# Python 3.12 crashes under Debian's Wine 8.
PYTHON = "python=3.11"
# Libraries written in Rust take random bytes from a DLL that Windows has and Wine 8 lacks.
RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    """Wine's Python needs pipes as its standard streams, so every one is."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "python"
        self.python, self.pfahler = self.home / "python.exe", self.home / "Scripts" / "pfahler.exe"
        self.env = {
            **{
                name: value
                for name, value in os.environ.items()
                if not name.startswith(("PYTHON", "WAKEPY", "PIP"))
            },
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
            "LC_ALL": "C.UTF-8",
            "PFAHLER_TOKEN": TOKEN,
        }

    def install(self):
        conda = [
            need("micromamba"),
            "create",
            "--yes",
            "--quiet",
            "--platform",
            "win-64",
            "--override-channels",
        ]
        subprocess.run([*conda, "-c", "conda-forge", "--prefix", self.home, PYTHON], check=True)
        # Unpacked on Linux, conda's own pure packages land in a folder that Windows takes for Lib.
        shutil.rmtree(self.home / "lib", ignore_errors=True)
        (exports := self.folder / "random.def").write_text(RANDOM_BYTES)
        linking = [need("ld"), "-m", "i386pep", "--dll", "--entry", "0", exports]
        subprocess.run([*linking, "-o", self.home / "bcryptprimitives.dll"], check=True)
        building = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", self.folder]
        subprocess.run(building, cwd=ROOT, check=True)
        (wheel,) = self.folder.glob("*.whl")
        # The libraries are unpacked from here, as Wine cannot reach an index. None may need a compiler.
        uv = [Path(sys.executable).with_name("uv"), "--system-certs", "-q", "pip", "install", "--no-build"]
        target = ["--python-platform", "windows", "--python-version", "3.11", "--link-mode", "copy"]
        into = ["--target", self.home / "Lib" / "site-packages", "--constraint", ROOT / "requirements.lock"]
        subprocess.run([*uv, *target, *into, "pip", "--requirement", ROOT / "pyproject.toml"], check=True)
        # Wine's services live on, and would hold the pipes of whatever started them.
        quiet = {"env": self._with_prefix(), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run([need("wineserver"), "--persistent"], check=True, **quiet)
        subprocess.run([need("wine"), "wineboot", "--init"], check=True, **quiet)
        self.run(self.python, "-m", "pip", "install", "--no-index", "--no-compile", on_windows(wheel))

    def shut_down(self):
        """End this prefix's own Wine server, and with it whatever still runs there."""
        subprocess.run([need("wineserver"), "--kill"], env=self.env)

    def run(self, *command, status=0):
        done = subprocess.run(
            self._command(command), env=self.env, cwd=self.folder, input=b"", capture_output=True
        )
        said = (done.stdout + done.stderr).decode(errors="replace")
        assert done.returncode == status, said
        return said

    @contextmanager
    def started(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(self._command(command), env=self.env, cwd=self.folder, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def _with_prefix(self):
        Path(self.env["WINEPREFIX"]).mkdir(exist_ok=True)
        return self.env

    def _command(self, words):
        return [need("wine"), *map(str, words)]
