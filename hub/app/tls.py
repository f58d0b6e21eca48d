"""HTTPS with the organiser's certificate. waitress speaks only HTTP, so this stands in front of it."""

import asyncio
import socket
import ssl
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from hub.web.server import serving
from props.errors import InvalidInputError

HANDSHAKE_S = 10.0
PIECE_BYTES = 64 * 1024


def tls_context(cert: Path, key: Path | None) -> ssl.SSLContext:
    """Load a certificate and its key, which may be in the same file. Raises InvalidInputError."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # With an empty password, a locked key is an error and no prompt.
        context.load_cert_chain(cert, key, password="")
    except OSError as error:
        raise InvalidInputError(
            f"{cert} and {key or 'the key in it'} cannot be used for HTTPS ({error.strerror or error}). "
            "Give --cert a PEM certificate with its chain, and --key its own PEM key, with no password."
        ) from None
    return context


@contextmanager
def serving_tls(app: WSGIApplication, listener: socket.socket, context: ssl.SSLContext) -> Iterator[None]:
    """Serve the app over HTTPS. It sees each request's true sender and scheme."""
    with socket.create_server(("127.0.0.1", 0)) as inner:
        front = _Front(app, inner.getsockname())
        with serving(front, inner):
            loop = asyncio.new_event_loop()
            stopping = loop.create_future()
            work = front.serve(listener, context, stopping)
            thread = threading.Thread(target=loop.run_until_complete, args=[work], name="https", daemon=True)
            thread.start()
            try:
                yield
            finally:
                loop.call_soon_threadsafe(stopping.set_result, None)
                thread.join()
                loop.close()


class _Front:
    """Relays each connection to waitress, and knows it again there by the port that it comes from."""

    def __init__(self, app: WSGIApplication, inner: tuple[str, int]) -> None:
        self._app = app
        self._inner = inner
        self._senders: dict[str, str] = {}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if sender := self._senders.get(environ["REMOTE_PORT"]):
            environ.update({"REMOTE_ADDR": sender, "wsgi.url_scheme": "https"})
        return self._app(environ, start_response)

    async def serve(
        self, listener: socket.socket, context: ssl.SSLContext, stopping: "asyncio.Future[None]"
    ) -> None:
        server = await asyncio.start_server(
            self._relay, sock=listener, ssl=context, ssl_handshake_timeout=HANDSHAKE_S
        )
        await stopping
        server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _relay(self, outer_in: asyncio.StreamReader, outer_out: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.CancelledError):
            try:
                inner_in, inner_out = await asyncio.open_connection(*self._inner)
                port = str(inner_out.get_extra_info("sockname")[1])
                self._senders[port] = outer_out.get_extra_info("peername")[0]
                try:
                    await asyncio.gather(_copy(outer_in, inner_out), _copy(inner_in, outer_out))
                finally:
                    self._senders.pop(port, None)
            finally:
                outer_out.close()


async def _copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    try:
        with suppress(OSError):
            while piece := await source.read(PIECE_BYTES):
                sink.write(piece)
                await sink.drain()
    finally:
        sink.close()
