"""A gateway on a virtual clock, with a list in place of its connection."""

import json

from tests.hubs import DeskHub

BRONZE, GOLD, ANA, BEN = "000B1234", "04A23B2C6F6180", "A0000001", "A0000002"


class Wire(DeskHub):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.gateway = self.hub.gateway
        self.sent = []
        self.gateway.link.publish = lambda topic, payload, retain=False: self.sent.append(
            (topic, json.loads(payload))
        )
        self.gateway.connected()
        self.gateway.work()

    def deliver(self, node, leaf, payload, retained=False):
        payload = payload if isinstance(payload, bytes) else json.dumps({"v": 1, **payload}).encode()
        self.gateway.receive(f"pfahler/nodes/{node}/{leaf}", payload, retained)

    def report(self, node, seq=1, boot="b", type="tap", **fields):
        """The verdict's code, or None if none came."""
        before = len(self.published(node, "verdict"))
        self.deliver(node, "report", {"boot": boot, "seq": seq, "type": type, **fields})
        self.gateway.work()
        return next((verdict["code"] for verdict in self.published(node, "verdict")[before:]), None)

    def heartbeat(self, node, sent_ms, boot="b", **health):
        self.deliver(node, "status", {"online": True, "boot": boot, "sent_ms": sent_ms, **health})
        self.gateway.work()

    def published(self, node, leaf):
        return [payload for topic, payload in self.sent if topic == f"pfahler/nodes/{node}/{leaf}"]

    def state(self):
        return self.client().get("/api/state").json

    def alerts(self):
        return [alert["code"] for alert in self.state()["alerts"]]

    def times(self):
        return [entry.t for entry in self.referee.journal.entries() if entry.key]
