"""Serving the app with waitress."""

import errno
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

from hub.web.connections import allow_connections, open_channel
from hub.web.guards import LARGEST_REQUEST
from hub.web.streams import MOST_STREAMS
from props.errors import PfahlerError

# Each stream holds a thread. These are left for the speakers' long polls, and all else, such as help.
SPARE_THREADS = 20
STACK_BYTES = 1024 * 1024
# Also how much of what a stream has sent is kept, before its buffer is begun anew.
UNREAD_BYTES = 32 * 1024
GIVE_UP_MS = 30_000
BEHIND_PROXY: dict[str, Any] = {
    "trusted_proxy": "*",
    "trusted_proxy_count": 1,
    "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto x-forwarded-host",
}


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PfahlerError(
                f"Port {port} is in use. Stop what holds it, or choose another with --port."
            ) from None
        raise PfahlerError(
            f"The hub cannot listen on {host}, port {port} ({error.strerror or error}). "
            "Give --host 0.0.0.0 or one of this machine's addresses, and a --port over 1023."
        ) from None


@contextmanager
def serving(
    app: WSGIApplication,
    listener: socket.socket,
    *,
    largest_body: int = 32 * LARGEST_REQUEST,
    behind_proxy: bool = False,
) -> Iterator[None]:
    """Serve the app on threads of its own. With `behind_proxy`, believe the `X-Forwarded-` headers."""
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # A phone that has left, or does not read its stream, must give its thread back.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, GIVE_UP_MS)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    most = allow_connections()
    usual_stack = threading.stack_size(STACK_BYTES)
    try:
        server: Any = create_server(
            app,
            map=channels,
            sockets=[listener],
            threads=MOST_STREAMS + SPARE_THREADS,
            # It also counts the server's own two sockets, and is reached only if no connection is idle.
            connection_limit=most + 3,
            asyncore_use_poll=True,
            channel_request_lookahead=1,
            outbuf_high_watermark=UNREAD_BYTES,
            max_request_header_size=LARGEST_REQUEST,
            # Up to here the app refuses it, in JSON; past it the server does, without reading on.
            max_request_body_size=largest_body,
            log_socket_errors=False,
            ident="pfahler",
            **(BEHIND_PROXY if behind_proxy else {}),
        )
    finally:
        threading.stack_size(usual_stack)
    server.channel_class = partial(open_channel, most)
    thread = threading.Thread(target=server.run, name="pages", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown(timeout=2)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join(2)
