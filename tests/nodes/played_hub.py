"""A hub that says yes to everything, for tests of the node alone."""

import json
import threading

from props.broker import new_client
from props.protocol import NODE_WRITES, Topics, encode

TOPICS = Topics()
HEARD = [(TOPICS.node("door-101", leaf), 0) for leaf in NODE_WRITES]


class PlayedHub:
    def __init__(self, address, light="locked"):
        self.reports, self.statuses = [], []
        self._light, self._more = light, {}
        self._subscribed = threading.Event()
        self._client = new_client(address, "played-hub")
        self._client.on_connect = lambda client, *_: client.subscribe(HEARD)
        self._client.on_subscribe = lambda *_: self._subscribed.set()
        self._client.on_message = self._hear
        self._client.reconnect_delay_set(0.1, 0.1)
        self._client.connect(address.host, address.port)

    def __enter__(self):
        self._client.loop_start()
        assert self._subscribed.wait(30)
        self.tell(self._light)
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()

    def tell(self, light, **more):
        self._light, self._more = light, more
        state = {"game": "g1", "role": "door", "light": light, **more}
        self._client.publish(TOPICS.node("door-101", "state"), encode(state), 1, retain=True)

    def beat(self):
        self._client.publish(TOPICS.hub_status, encode({"online": True}), 1, retain=True)

    def _hear(self, client, _, message):
        fields = json.loads(message.payload)
        if message.topic.endswith("/status"):
            self.statuses.append(fields)
            self.tell(self._light, **self._more)
        elif message.topic.endswith("/report"):
            self.reports.append(fields)
            verdict = {"boot": fields["boot"], "seq": fields["seq"], "ok": True, "flash": "yes"}
            client.publish(TOPICS.node("door-101", "verdict"), encode(verdict), 1)
