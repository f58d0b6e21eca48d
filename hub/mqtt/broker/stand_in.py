"""amqtt as a program: `stand_in.py HOST PORT`. It admits anyone, so it is for loopback alone."""

import asyncio
import logging
import os
import sys
import threading
from typing import Any

from amqtt.broker import Broker


class StandIn(Broker):  # type: ignore[misc]
    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Any
    ) -> None:
        # amqtt offers each new client what is retained for everybody's subscriptions. If another client
        # subscribes while it does so, its loop breaks and the new one is dropped.
        if any(subscriber is session for subscriber, _ in self._subscriptions.get(subscription[0], ())):
            await super()._publish_retained_messages_for_subscription(subscription, session)


async def serve(host: str, port: int) -> Broker:
    # asyncio switches Nagle's algorithm off for each connection that it accepts.
    bind = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    broker = StandIn(
        {
            "listeners": {"default": {"type": "tcp", "bind": bind}},
            "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
        }
    )
    await broker.start()
    return broker


def _leave_with_the_hub() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    threading.Thread(target=_leave_with_the_hub, daemon=True).start()
    loop = asyncio.new_event_loop()
    loop.run_until_complete(serve(sys.argv[1], int(sys.argv[2])))
    print("amqtt running", flush=True)
    loop.run_forever()


if __name__ == "__main__":
    main()
