"""A node's process behind a proxy of its own, with a record of every tap made at it."""

import subprocess
import threading

from tests.parts import ROOT, until


class Door:
    def __init__(self, name, program, proxy, folder, *flags):
        self.name, self.proxy = name, proxy
        self.taps, self.light = [], None
        self._command = [
            *program,
            "run",
            "--virtual",
            "--id",
            name,
            "--broker",
            proxy.url,
            "--data",
            folder / name,
            *flags,
        ]
        self._log = folder / f"{name}.log"
        self._read = 0
        self._lock = threading.Lock()
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if self._process:
            self._end()

    def start(self):
        with self._log.open("a") as log:
            process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True, cwd=ROOT
            )
        self._watching = threading.Thread(target=self._watch, args=(process.stdout,), daemon=True)
        self._watching.start()
        self._process = process

    def tap(self, uid):
        """A node that is off reads nothing, so that is no tap."""
        with self._lock:
            if self._process:
                self.taps.append(uid)
                print(uid, file=self._process.stdin, flush=True)

    def kill(self):
        with self._lock:
            # A tap is made once the node has signalled "read". Before that a player would tap again.
            until(lambda: self._read == len(self.taps), f"{self.name} to read its tags")
            self._end()

    def _end(self):
        with self._process as process:
            process.kill()
            self._watching.join()
        self._process = self.light = None

    def _watch(self, lines):
        for kind, name in map(str.split, lines):
            if kind == "light":
                self.light = name
            elif name == "read":
                self._read += 1
