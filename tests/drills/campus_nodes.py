"""One process's share of a campus: node programs, driven by lines on standard input."""

import json
import logging
import sys
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from nodes.simulated import SimulatedNode
from props.broker import BrokerAddress


def main():
    logging.basicConfig(level=logging.ERROR)
    folder, brokers = Path(sys.argv[1]), json.loads(sys.stdin.readline())
    showing, unpaused = {}, []

    def note(name, kind, signal):
        if kind == "light" and signal != "no-hub":
            if (showing.get(name), signal) == ("paused", "ready"):
                unpaused.append(name)
            showing[name] = signal

    with ExitStack() as stack:
        nodes = {
            name: stack.enter_context(
                SimulatedNode(name, BrokerAddress.parse(url), folder / name, on_signal=partial(note, name))
            )
            for name, url in brokers.items()
        }
        for line in sys.stdin:
            for name, uid in json.loads(line).items():
                nodes[name].tap(uid)
            lights = Counter(node.light for node in nodes.values())
            print(
                json.dumps([lights, sum(node.waiting for node in nodes.values()), len(unpaused)]), flush=True
            )


if __name__ == "__main__":
    main()
