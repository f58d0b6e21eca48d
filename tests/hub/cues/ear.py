"""An MQTT client that keeps each whole message, as a lamp or Home Assistant would get it."""

import secrets

from tests.hub.mqtt.broker.peer import Peer
from tests.parts import until


class Ear(Peer):
    def __init__(self, address, *topics):
        super().__init__(address)
        self.messages = []
        self._client.on_message = lambda _client, _data, message: self.messages.append(message)
        for topic in topics:
            self.listen(topic)

    def on(self, topic):
        return [message.payload for message in self.messages if message.topic == topic]

    def hears(self, topic, payload):
        """Wait until that is the latest on the topic."""
        until(lambda: self.on(topic)[-1:] == [payload], f"{payload} on {topic}")

    def retained(self):
        """All that the broker kept for these topics. The client must be one that may publish anywhere."""
        marker = f"marker/{secrets.token_hex(4)}"
        self.listen(marker).say(marker)
        until(lambda: self.on(marker), "the marker")
        return {message.topic: message.payload for message in self.messages if message.retain}
