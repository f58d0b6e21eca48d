"""One run of a broker program, which cannot outlive the hub."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired

if sys.platform == "win32":
    from hub.mqtt.broker import windows

log = logging.getLogger(__name__)

STOP_PATIENCE_S = 2.0

# However the hub ends, the kernel closes its end of the pipe, and the guard kills its own process
# group. PR_SET_PDEATHSIG would not do: only Linux has it, and it fires when the starting thread ends.
GUARD = ["/bin/sh", "-c", "read -r _; kill -s KILL 0", "pfahler-broker-guard"]


class Child:
    """It runs in a process group of its own, so that Ctrl-C reaches the hub alone, which stops it last."""

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self._heard = threading.Condition()
        self._lines: deque[str] = deque(maxlen=200)
        self._ended = False
        self._guard = None
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        else:
            flags = 0
            self._guard = Popen(GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        try:
            group = self._guard.pid if self._guard else None
            # Mosquitto would tell systemd that the service is ready, which is for the hub to say.
            environment = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
            self._process = Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=PIPE,
                stdout=PIPE,
                stderr=STDOUT,
                process_group=group,
                creationflags=flags,
            )
        except OSError:
            self._dismiss_guard()
            raise
        if sys.platform == "win32":
            self._job = windows.Job(self.pid)
        self._reader = threading.Thread(target=self._read, name="broker-log", daemon=True)
        self._reader.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def last_words(self) -> str:
        with self._heard:
            return " ".join(list(self._lines)[-3:]) or "nothing"

    def says(self, ending: str, patience_s: float) -> bool:
        """Wait for a line that ends so. False if the program ends first, or takes too long."""

        def said() -> bool:
            return any(line.endswith(ending) for line in self._lines)

        with self._heard:
            self._heard.wait_for(lambda: self._ended or said(), patience_s)
            return said()

    def reload(self) -> None:
        """Have it read its files again. `says` then looks only at what it prints from now on."""
        with self._heard:
            self._lines.clear()
        if sys.platform == "win32":
            windows.ask_to_reload(self.pid)
        else:
            self._process.send_signal(signal.SIGHUP)

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(STOP_PATIENCE_S)
        except TimeoutExpired:
            self._process.kill()
        self._dismiss_guard()
        if sys.platform == "win32":
            self._job.close()
        self._reader.join()
        self._process.communicate()

    def _dismiss_guard(self) -> None:
        if self._guard:
            self._guard.communicate()

    def _read(self) -> None:
        for raw in self._process.stdout or ():
            line = raw.decode(errors="replace").strip()
            log.debug("%s", line)
            with self._heard:
                self._lines.append(line)
                self._heard.notify_all()
        with self._heard:
            self._ended = True
            self._heard.notify_all()
