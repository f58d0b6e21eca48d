"""The hub, with one piece of its own plumbing replaced by the plain way.

python -m tests.bench.without NAME hub ARGUMENTS
"""

import select
import sys

from paho.mqtt.client import Client

from hub.app import tuning
from hub.app.commands import main
from hub.mqtt import link
from hub.storage import keys
from hub.storage.store import Journal


class PlainClient(Client):
    """paho as it comes, behind the methods that the link calls."""

    def __init__(self, *arguments, **named):
        super().__init__(*arguments, **named)
        self.max_inflight_messages = 1000
        self._heard = []
        self.on_message = lambda _, __, m: self._heard.append((m.topic, m.payload, m.retain))

    @property
    def unsent(self):
        return self.want_write()

    def send(self, topic, payload, qos, retain):
        self.publish(topic, payload, qos, retain)

    def flush(self):
        self.loop_write()

    def receive(self):
        while self.socket() and select.select([self.socket()], [], [], 0)[0]:
            self.loop_read()
        heard, self._heard = self._heard, []
        return heard


def express():
    link.ExpressClient = PlainClient


def key_index():
    """Each key goes into SQLite's index in its own transaction, and each report asks SQLite."""
    stage = Journal.stage

    def stage_with_keys(journal, new=(), *more, **named):
        stage(journal, new, *more, **named)
        if rows := [(entry.key, entry.line) for entry in new if entry.key]:
            journal.writer.stage("INSERT INTO keys VALUES (?, ?)", rows)

    def line_of(index, key):
        return (index._db.execute("SELECT line FROM keys WHERE key = ?", (key,)).fetchone() or [None])[0]

    Journal.stage, keys.Keys.line_of, keys.Keys.committed = stage_with_keys, line_of, lambda *_, **__: None


def tuned_process():
    tuning.before_threads = tuning.once_started = lambda: None


if __name__ == "__main__":
    {"nothing": lambda: None, **globals()}[sys.argv.pop(1)]()
    main()
