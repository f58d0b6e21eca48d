"""An MQTT client that a test can question."""

import secrets

from props.broker import new_client
from tests.parts import until


class Peer:
    def __init__(self, address, will=None):
        self.heard = []
        self.answer = None
        self.dropped = False
        self._subscribed = 0
        self._client = new_client(address, secrets.token_hex(8))
        self._client.on_connect = self._on_connect
        self._client.on_disconnect = self._on_disconnect
        self._client.on_subscribe = self._on_subscribe
        self._client.on_message = lambda _client, _data, message: self.heard.append(message.topic)
        if will:
            self._client.will_set(will, b"gone", qos=1)
        self._client.connect(address.host, address.port)
        self._client.loop_start()
        until(lambda: self.answer is not None or self.dropped, "the broker's answer")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()

    @property
    def admitted(self):
        return self.answer is not None and not self.answer.is_failure

    def listen(self, topic):
        before = self._subscribed
        self._client.subscribe(topic, qos=1)
        until(lambda: self._subscribed > before, "the subscription")
        return self

    def say(self, *topics, payload=b"{}", retain=False):
        """Returns once the broker has dealt with them all."""
        sent = [self._client.publish(topic, payload, qos=1, retain=retain) for topic in topics]
        until(lambda: self.dropped or sent[-1].is_published(), "the broker's receipt")

    def heard_before(self, marker):
        """What came before a last message that is known to be on its way."""
        until(lambda: marker in self.heard, marker)
        return self.heard[: self.heard.index(marker)]

    def fall_silent(self):
        self._client.loop_stop()

    def wake(self):
        self._client.loop_start()

    def vanish(self):
        self.fall_silent()
        self._client.socket().close()

    def _on_connect(self, _client, _data, _flags, answer, _properties):
        self.answer = answer

    def _on_disconnect(self, *_):
        self.dropped = True
        # Or it would wait a second, and connect again.
        self._client.disconnect()

    def _on_subscribe(self, *_):
        self._subscribed += 1


def admitted(address):
    with Peer(address) as peer:
        return peer.admitted
