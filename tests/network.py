"""Machines on a network of the test's own: namespaces, joined to each other and to nothing else."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.parts import ROOT, need, need_namespaces


class Machine:
    """Begins with loopback alone, like a Pi whose Wi-Fi is not up yet."""

    def __init__(self, stack, beside=None):
        self._stack = stack
        # All share one user namespace, in which an ordinary user may lay cables.
        unshare = [*beside.enter, "unshare"] if beside else ["unshare", "--map-root-user"]
        holder = self._keep([*unshare, "--net", "sh", "-c", "echo up; read -r _"])
        assert holder.stdout.readline() == "up\n", "no network namespace could be made"
        self.pid = holder.pid
        self.enter = ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]
        self.ip("link set lo up")

    def ip(self, words):
        subprocess.run([*self.enter, need("ip"), *words.split()], check=True)

    def plug(self, name, address, other, other_address):
        """Lay a cable, which has this name at both ends."""
        self.ip(f"link add {name} type veth peer name {name} netns {other.pid}")
        for machine, its_address in (self, address), (other, other_address):
            machine.ip(f"address add {its_address}/24 dev {name}")
            machine.ip(f"link set {name} up")

    def start(self, *command):
        return self._keep([*self.enter, *map(str, command)])

    def start_python(self, code, *arguments):
        return self.start(sys.executable, "-u", "-c", code, *arguments)

    def python(self, code, *arguments):
        """What this code prints."""
        process = self.start_python(code, *arguments)
        printed = process.stdout.read().strip()
        assert process.wait() == 0
        return printed

    def _keep(self, command):
        process = subprocess.Popen(
            command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@contextmanager
def two_machines():
    need_namespaces()
    need("nsenter")
    with ExitStack() as stack:
        first = Machine(stack)
        yield first, Machine(stack, beside=first)
