"""A cluster of three RabbitMQs, and two bridged Mosquittos, each set up from deploy/campus."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from hub.mqtt.broker import rights
from props.protocol import Topics
from tests.parts import ROOT, need, until

SETTINGS = ROOT / "deploy" / "campus"
NAME, PORT = "broker.campus.test", 1883
HUB = "the-hub"


class Members(ExitStack):
    """Each member has a loopback address of its own, and one name stands for them all."""

    def __init__(self, folder, logins):
        super().__init__()
        self.hosts = [f"127.0.1.{number}" for number in range(1, self.count + 1)]
        self.folders = {host: folder / host for host in self.hosts}
        self.logins, self.processes = logins, {}

    def start_all(self):
        for host, folder in self.folders.items():
            folder.mkdir()
            self.set_up(host, folder)
            self.callback(self.kill, host)
            self.start(host)

    def start(self, host):
        log = self.enter_context((self.folders[host] / "log").open("ab"))
        self.processes[host] = subprocess.Popen(
            self.command(host), cwd=self.folders[host], stdout=log, stderr=log, process_group=0
        )
        until(lambda: self._answers(host), f"the broker at {host}", 400)

    def kill(self, host):
        if process := self.processes.pop(host, None):
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @contextmanager
    def frozen(self, host):
        """Have a member stand still, and keep all that it holds, as when its network is cut."""
        os.killpg(self.processes[host].pid, signal.SIGSTOP)
        yield
        os.killpg(self.processes[host].pid, signal.SIGCONT)

    def _answers(self, host):
        time.sleep(0.1)
        if self.processes[host].poll() is not None:
            del self.processes[host]
            sys.exit(f"The broker at {host} has ended:\n{(self.folders[host] / 'log').read_text()[-2000:]}")
        with socket.socket() as probe:
            return probe.connect_ex((host, PORT)) == 0


class Rabbits(Members):
    count = 3

    def start_all(self):
        names = self.enter_context(subprocess.Popen([need("epmd")]))
        self.callback(names.kill)
        super().start_all()

    def command(self, host):
        need("rabbitmq-server")
        folder = self.folders[host]
        places = {
            "NODENAME": f"rabbit{host[-1]}@member-{host[-1]}",
            "DIST_PORT": f"2567{host[-1]}",
            "CONFIG_FILE": folder / "rabbitmq.conf",
            "ENABLED_PLUGINS_FILE": folder / "plugins",
            "MNESIA_BASE": folder,
            "LOG_BASE": folder,
            # All three share this machine's cores with the nodes.
            "SERVER_ADDITIONAL_ERL_ARGS": "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none -setcookie campus",
        }
        named = (f"RABBITMQ_{name}={value}" for name, value in places.items())
        return ["env", f"HOME={folder}", *named, "/usr/lib/rabbitmq/bin/rabbitmq-server"]

    def set_up(self, host, folder):
        settings = (SETTINGS / "rabbitmq.conf").read_text().replace("= 1883", f"= {host}:{PORT}")
        # On one machine, the members' names must differ before the @ too.
        settings = re.sub(r"rabbit@member-(\d)", r"rabbit\1@member-\1", settings)
        if host == self.hosts[0]:
            (folder / "definitions.json").write_text(rights.rabbitmq_definitions(Topics(), self.logins, HUB))
            settings += f"load_definitions = {folder / 'definitions.json'}\n"
            settings += "cluster_formation.discovery_retry_limit = 1\n"  # No other is there to wait for.
        (folder / "rabbitmq.conf").write_text(settings)
        (folder / "plugins").write_text("[rabbitmq_mqtt].\n")


class Bridged(Members):
    count = 2

    def command(self, host):
        return [need("mosquitto"), "-c", "mosquitto.conf"]

    def set_up(self, host, folder):
        shutil.copy(SETTINGS / "mosquitto.conf", folder)
        (folder / "passwords").write_text(rights.password_file(self.logins))
        (folder / "rights").write_text(rights.acl_file(Topics(), self.logins, HUB))
        (folder / "local").mkdir()
        (folder / "local" / "a.conf").write_text(f"user root\nlistener {PORT} {host}\n")
        if host != self.hosts[0]:
            login = f"remote_username {HUB}\nremote_password {self.logins[HUB]}\nlocal_username {HUB}\n"
            bridge = (SETTINGS / "bridge.conf").read_text()
            (folder / "local" / "bridge.conf").write_text(f"{bridge}address {self.hosts[0]}:{PORT}\n{login}")


KINDS = {"cluster": Rabbits, "bridge": Bridged}
