"""`pfahler-node run --virtual` as a process of its own."""

import os
import subprocess
import sys

from tests.parts import ROOT, until

PFAHLER_NODE = [sys.executable, "-m", "nodes"]


class VirtualNode:
    def __init__(self, folder, *flags, env=None):
        folder.mkdir(exist_ok=True)
        self._out, self._log = folder / "out", folder / "log"
        with self._out.open("w") as out, self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*PFAHLER_NODE, "run", "--virtual", "--data", folder / "data", *flags],
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=log,
                cwd=ROOT,
                env=os.environ | (env or {}),
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def type(self, text):
        self.process.stdin.write(text if isinstance(text, bytes) else f"{text}\n".encode())
        self.process.stdin.flush()

    @property
    def lines(self):
        return self._out.read_text().splitlines()

    @property
    def log(self):
        return self._log.read_text()

    def prints(self, line):
        until(lambda: line in self.lines, line)
