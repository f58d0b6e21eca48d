"""Run the hub or a node with one safeguard taken out, to show that the drill notices.

python -m tests.drills.sabotage deduplication|outbox ARGUMENTS
"""

import secrets
import sys


def hub_without_deduplication():
    from hub.app.commands import main
    from hub.mqtt.reports import Report

    Report.key = property(lambda _: secrets.token_hex())
    main()


def node_without_outbox():
    from nodes.cli import main
    from nodes.outbox import Outbox

    Outbox._load = lambda _: None
    main()


if __name__ == "__main__":
    {"deduplication": hub_without_deduplication, "outbox": node_without_outbox}[sys.argv.pop(1)]()
