"""What answers reports in a benchmark: the hub, bare paho responders, and Node-RED."""

import compileall
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.hubs import HubProcess
from tests.parts import ROOT, free_port, need, until

NODE_RED = "node-red@4"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "pfahler-bench"

# Node-RED has no setting for it, so this is loaded before it starts.
NO_NAGLE = """
const net = require("net"), connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...given) { return connect.apply(this, given).setNoDelay(true); };
"""

KEY_AND_LOCK = """
const game = flow.get("game"), id = msg.topic.split("/")[2], report = msg.payload;
const tag = game.tags[report.uid], lock = game.locks[id];
let code = "unknown_tag", state = null;
if (tag && tag.make) {
    code = !lock ? "no_lock" : lock.make !== tag.make ? "wrong_key" : lock.open ? "already_open" : "unlocked";
    if (code === "unlocked") {
        lock.open = true;
        state = {topic: msg.topic.replace(/report$/, "state"), retain: true, payload: {v: 1, light: code}};
    }
} else if (tag) {
    code = lock && !lock.open && report.side !== "far" ? "locked" : "passed";
    if (code === "passed") tag.at = id;
}
const ok = ["unlocked", "already_open", "passed"].includes(code);
const verdict = {v: 1, boot: report.boot, seq: report.seq, ok, code, flash: ok ? "yes" : "no"};
return [[{topic: msg.topic.replace(/report$/, "verdict"), payload: verdict}, ...(state ? [state] : [])]];
"""


def compile_as_installed(checkout):
    """Where Python may not save its bytecode, compiling would be counted in each start and in the memory."""
    for package in ("hub", "props", "nodes", "firmware"):
        compileall.compile_dir(checkout / package, quiet=1)


@contextmanager
def running(command, log, ready):
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=ROOT)
    try:
        until(lambda: process.poll() is not None or ready in log.read_text(), ready, 120)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.kill()
        process.wait()


def responder(broker, prefix, folder, *, stores):
    database = [folder / f"{prefix}.sqlite"] if stores else []
    command = [sys.executable, "-m", "tests.bench.responder", str(broker.port), prefix, *database]
    return running(command, folder / f"{prefix}.log", "ready")


@contextmanager
def hub(broker, prefix, folder, game, *flags, **how):
    with HubProcess(game, folder / prefix, broker.url, "--prefix", prefix, *flags, **how) as process:
        if process.state()["phase"] == "setup":
            assert process.do("start")["ok"]
        yield process


def node_red_version():
    package = CACHE / "node_modules/node-red/package.json"
    if not package.exists():
        print(f"Installing {NODE_RED} into {CACHE}", file=sys.stderr)
        subprocess.run(
            [need("npm"), "install", "--prefix", CACHE, "--no-audit", "--no-fund", NODE_RED], check=True
        )
    return json.loads(package.read_text())["version"]


def node_red(broker, prefix, folder, game, *, nagle):
    node_red_version()
    home = folder / prefix
    home.mkdir()
    (home / "flows.json").write_text(json.dumps(_flow(broker, prefix, game)))
    (home / "no-nagle.js").write_text(NO_NAGLE)
    command = [need("node"), *([] if nagle else ["--require", home / "no-nagle.js"])]
    command += [CACHE / "node_modules/node-red/red.js", "--userDir", home, "--port", str(free_port())]
    command += ["-D", "uiHost=127.0.0.1", "-D", "telemetry.enabled=false", "flows.json"]
    return running(command, home / "log", "Connected to broker")


def _flow(broker, prefix, game):
    things = [*game["players"].values(), *game["props"].values()]
    tags = {uid: {"make": thing.get("make")} for thing in things for uid in thing.get("tags", ())}
    locks = {lock["on"]: {"make": lock["make"]} for lock in things if lock.get("kind") == "lock"}
    setting_up = f'flow.set("game", {json.dumps({"tags": tags, "locks": locks})});'
    mqtt = {"z": "tab", "broker": "broker", "qos": "1"}
    return [
        {"id": "tab", "type": "tab"},
        {
            "id": "broker",
            "type": "mqtt-broker",
            "broker": "127.0.0.1",
            "port": broker.port,
            "protocolVersion": "4",
        },
        {"id": "in", "type": "mqtt in", "topic": f"{prefix}/nodes/+/report", "datatype": "json", **mqtt}
        | {"wires": [["rules"]]},
        {"id": "rules", "type": "function", "z": "tab", "func": KEY_AND_LOCK, "initialize": setting_up}
        | {"outputs": 1, "wires": [["out"]]},
        {"id": "out", "type": "mqtt out", "topic": "", **mqtt},
    ]
