"""A game on a broker of several members, each of which is killed in turn: python -m tests.drills.campus.

It runs on a network of its own, in which one name has the address of every member.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click

from hub.starter import starter_of
from tests.drills.campus_brokers import HUB, KINDS, NAME, PORT, Bridged
from tests.hubs import HubProcess
from tests.parts import ROOT, need, until

# A node program waits with select(), which takes no descriptor past 1023.
NODES_A_PROCESS = 100
PATIENCE_S = 300
TELLING_S = 15
INSIDE = "PFAHLER_CAMPUS_DRILL"


class Campus:
    def __init__(self, stack, folder, kind, count):
        names = ["central", *(f"station-{number}" for number in range(2, count + 1))]
        logins = {name: f"secret-of-{name}" for name in [*names, HUB]}
        self.members = KINDS[kind](folder, logins)
        hosts = self.members.hosts
        # Each member has a name too, whose first address is its own: so the nodes are spread over them.
        lines = [f"{host} {NAME}" for host in hosts] + [f"{host} member-{host[-1]}" for host in hosts]
        lines += [f"{host} {n}.{NAME}" for n in range(len(hosts)) for host in hosts[n:] + hosts[:n]]
        (folder / "hosts").write_text("\n".join([f"127.0.0.1 localhost {os.uname().nodename}", *lines, ""]))
        (folder / "host.conf").write_text("multi on\n")
        os.environ["RESOLV_HOST_CONF"] = str(folder / "host.conf")
        subprocess.run([need("mount"), "--bind", folder / "hosts", "/etc/hosts"], check=True)
        stack.enter_context(self.members).start_all()
        (folder / "game.toml").write_text(starter_of("ship").write(None, 2, count), encoding="utf-8")
        url = f"mqtt://{HUB}:{logins[HUB]}@{NAME}:{PORT}"
        self.hub = stack.enter_context(HubProcess(folder / "game.toml", folder / "data", url, "--cluster"))
        self.shares, self.taps = {}, []
        urls = {
            name: f"mqtt://{name}:{logins[name]}@{n % len(hosts)}.{NAME}:{PORT}"
            for n, name in enumerate(names)
        }
        for first in range(0, count, NODES_A_PROCESS):
            command = [sys.executable, "-m", "tests.drills.campus_nodes", folder / "nodes"]
            process = subprocess.Popen(
                command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            self.shares[process] = names[first : first + NODES_A_PROCESS]
            print(
                json.dumps({name: urls[name] for name in self.shares[process]}),
                file=process.stdin,
                flush=True,
            )

    def ask(self, tapping=False):
        """Each light's count, and how many taps still wait. With `tapping`, every node first takes a tap."""
        lights, waiting, self.unpaused = Counter(), 0, 0
        for process, names in self.shares.items():
            taps = {name: f"A0{len(self.taps) + n:06X}" for n, name in enumerate(names)} if tapping else {}
            self.taps += taps.items()
            print(json.dumps(taps), file=process.stdin, flush=True)
            its_lights, its_waiting, unpaused = json.loads(process.stdout.readline())
            self.unpaused += unpaused
            lights, waiting = lights + Counter(its_lights), waiting + its_waiting
        return lights, waiting

    def settle(self, light):
        """The seconds until no tap waits and every light shows this."""

        def is_settled():
            time.sleep(0.2)
            lights, waiting = self.ask()
            if time.monotonic() - began > TELLING_S * (len(told) + 1):
                told.append(f"After {time.monotonic() - began:.0f} s: {dict(lights)}, {waiting} taps wait.")
                print(told[-1], flush=True)
            return not waiting and lights.keys() == {light}

        began, told = time.monotonic(), []
        try:
            until(is_settled, patience=PATIENCE_S)
        except AssertionError:
            sys.exit(f"FAILED: the lights are not all {light}, or taps wait: {self.ask()}")
        return time.monotonic() - began

    def check_the_journal(self):
        lines = [it["input"] for it in self.hub.journal() if it["input"]["do"] == "tap"]
        counted, made = Counter((it["node"], it["uid"].replace(":", "")) for it in lines), Counter(self.taps)
        if counted != made:
            sys.exit(f"FAILED: {(made - counted).total()} taps lost, {(counted - made).total()} doubled.")


def part_the_bridge(campus):
    """The far broker misses a change of the lights. Back again, it must not bring the old ones with it."""
    near, far = campus.members.hosts
    log = campus.members.folders[near] / "log"
    with campus.members.frozen(far):
        until(lambda: "pfahler has exceeded timeout" in log.read_text(), "the bridge to fall", PATIENCE_S)
        campus.hub.do("pause")
        campus.ask(tapping=True)
        until(lambda: campus.ask()[0]["paused"], "a light to change", PATIENCE_S)
    seconds = campus.settle("paused")
    if campus.unpaused:
        sys.exit(f"FAILED: {campus.unpaused} lights went back to what they showed before the pause.")
    print(f"With the bridge back, every tap was in and every light right after {seconds:.1f} s.", flush=True)
    campus.hub.do("resume")
    campus.settle("ready")


def play(campus, kills):
    print(f"Switched on at one moment, all were ready after {campus.settle('ready'):.1f} s.", flush=True)
    if isinstance(campus.members, Bridged):
        part_the_bridge(campus)
    for host in campus.members.hosts[:kills]:
        campus.ask(tapping=True)
        campus.members.kill(host)
        campus.ask(tapping=True)
        seconds = campus.settle("ready")
        # The lights change while the member is away.
        campus.hub.do("pause")
        campus.settle("paused")
        campus.members.start(host)
        campus.hub.do("resume")
        campus.ask(tapping=True)
        campus.settle("ready")
        print(
            f"With {host} killed, every tap was in and every light right after {seconds:.1f} s.", flush=True
        )
    campus.check_the_journal()
    print(f"{len(campus.taps):,} taps, each in the journal once.")


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS)))
@click.option("--nodes", default=500, show_default=True)
@click.option("--kills", default=3, help="Kill only the first so many members. The hub is on the first.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder in which to keep the logs.")
def main(kind, nodes, kills, keep):
    """Kill each member of a broker in mid-game, and check that no tap is lost or doubled."""
    if not os.environ.get(INSIDE):
        alone = [need("unshare"), "--map-root-user", "--net", "--mount", sys.executable, "-m", __spec__.name]
        os.execve(alone[0], [*alone, *sys.argv[1:]], {**os.environ, INSIDE: "yes"})
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # So that the brokers are stopped too.
    subprocess.run([need("ip"), "link", "set", "lo", "up"], check=True)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pfahler-campus-")))
        folder.mkdir(exist_ok=True)
        play(Campus(stack, folder, kind, nodes), kills)


if __name__ == "__main__":
    main()
