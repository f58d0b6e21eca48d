"""A bare paho responder: python -m tests.bench.responder PORT PREFIX [DATABASE].

With a database it is the floor: it commits one row, synced, before it answers.
"""

import json
import sqlite3
import sys

from props.broker import BrokerAddress, new_client


def main(port, prefix, path=None):
    database = sqlite3.connect(path) if path else None
    if database:
        database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE taps (report)")

    def answer(client, _, message):
        report = json.loads(message.payload)
        if database:
            with database:
                database.execute("INSERT INTO taps VALUES (?)", (message.payload,))
        verdict = {
            "v": 1,
            "boot": report["boot"],
            "seq": report["seq"],
            "ok": True,
            "code": "noted",
            "flash": "yes",
        }
        client.publish(message.topic.removesuffix("report") + "verdict", json.dumps(verdict), qos=1)

    client = new_client(BrokerAddress("127.0.0.1", int(port)), prefix)
    client.max_inflight_messages = 1000
    client.on_connect = lambda *_: client.subscribe(f"{prefix}/nodes/+/report", qos=1)
    client.on_subscribe = lambda *_: print("ready", flush=True)
    client.on_message = answer
    client.connect("127.0.0.1", int(port))
    client.loop_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
