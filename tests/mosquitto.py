"""A real Mosquitto on loopback that admits anyone, for tests that need an outside broker."""

import socket
import subprocess
import tempfile
from pathlib import Path

from props.broker import BrokerAddress
from tests.parts import free_port, need, until


class Mosquitto:
    """Keeps its port from start to start, and loses its retained messages each time.

    `settings` are further lines for its configuration, such as "allow_anonymous false".
    """

    def __init__(self, *settings, port=None):
        self.port = port or free_port()
        self.address = BrokerAddress("127.0.0.1", self.port)
        self.url = str(self.address)
        self.process = None
        self._program = need("mosquitto")
        self._settings = settings

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        assert self.process is None, "this broker is running already"
        lines = [
            f"listener {self.port} 127.0.0.1",
            "allow_anonymous true",
            "set_tcp_nodelay true",
            "max_queued_messages 100000",
            "connection_messages false",
            # Started by root, it would become another user, who cannot read a test's files.
            "user root",
            *self._settings,
        ]
        with tempfile.TemporaryDirectory() as folder:
            config, log = Path(folder, "mosquitto.conf"), Path(folder, "log")
            config.write_text("\n".join(lines) + "\n")
            with log.open("w") as output:
                self.process = subprocess.Popen([self._program, "-c", config], stdout=output, stderr=output)
            until(lambda: self.process.poll() is not None or self._listens(), "Mosquitto to listen")
            assert self.process.poll() is None, f"Mosquitto did not start:\n{log.read_text()}"
        return self

    def stop(self):
        if self.process is not None:
            self.process.terminate()
            self.process.wait()
            self.process = None

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.stop()

    def restart(self):
        self.kill()
        self.start()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
