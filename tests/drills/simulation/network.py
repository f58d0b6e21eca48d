"""A broker, and links to it that are slow, repeat messages and go down."""

from collections import deque
from functools import cache

from paho.mqtt.client import topic_matches_sub

_matches = cache(topic_matches_sub)


class Broker:
    def __init__(self, world):
        self.world = world
        self.links = []
        self.retained = {}

    def publish(self, topic, payload, retain):
        if retain:
            self.retained[topic] = payload
        for link in self.links:
            link.offer(topic, payload, retained=False)


class Link:
    """One client's connection. As with TCP, it keeps order, and loses what is on its way when it breaks."""

    def __init__(self, broker, topics):
        self.is_up = False
        self.down_until = 0.0
        self.delay_s = 0.0
        self.repeats = 0.0
        """The share of messages that arrive twice."""
        self.will = None
        self._broker, self._world, self._topics = broker, broker.world, topics
        self._up, self._down = deque(), deque()
        broker.links.append(self)

    def publish(self, topic, payload, retain=False):
        self._put(self._up, topic, payload, retain)

    def offer(self, topic, payload, retained):
        if any(_matches(wanted, topic) for wanted in self._topics):
            self._put(self._down, topic, payload, retained)

    def connect(self):
        """Returns whether it has just come up."""
        if self.is_up or self._world.now < self.down_until:
            return False
        self.is_up = True
        for topic, payload in sorted(self._broker.retained.items()):
            self.offer(topic, payload, retained=True)
        return True

    def cut(self, seconds):
        self.down_until = max(self.down_until, self._world.now + seconds)
        if self.is_up:
            self.is_up = False
            self._up.clear()
            self._down.clear()
            self._broker.publish(*self.will, retain=True)

    def carry(self):
        """Hand the broker what has reached it, and return what has reached the client."""
        for message in self._arrived(self._up):
            self._broker.publish(*message)
        return self._arrived(self._down)

    def _put(self, queue, *message):
        if self.is_up:
            for _ in range(1 + (self._world.dice.random() < self.repeats)):
                queue.append((self._world.now + self.delay_s, message))

    def _arrived(self, queue):
        arrived = []
        while queue and queue[0][0] <= self._world.now:
            arrived.append(queue.popleft()[1])
        return arrived
