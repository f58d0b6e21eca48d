"""One process's share of a campus: node programs, driven by lines on standard input."""

import json
import logging
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from nodes.simulated import SimulatedNode
from props.broker import BrokerAddress


def main():
    logging.basicConfig(level=logging.ERROR)
    folder, brokers = Path(sys.argv[1]), json.loads(sys.stdin.readline())
    with ExitStack() as stack:
        nodes = {
            name: stack.enter_context(SimulatedNode(name, BrokerAddress.parse(url), folder / name))
            for name, url in brokers.items()
        }
        for line in sys.stdin:
            for name, uid in json.loads(line).items():
                nodes[name].tap(uid)
            lights = Counter(node.light for node in nodes.values())
            print(json.dumps([lights, sum(node.waiting for node in nodes.values())]), flush=True)


if __name__ == "__main__":
    main()
