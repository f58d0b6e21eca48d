"""Makes presses that come in a rush use the processor one at a time.

In a roll call every phone presses at once. Side by side they would be no quicker, and a tap or a call for
help would get only its share of the turns. Waiting for the disk takes no turn, so they still share a sync.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request

PATH = "/api/actions"
LONGEST_PRESS = 1024
_TURN = "pfahler.turn"


def one_at_a_time(app: WSGIApplication) -> WSGIApplication:
    """Wrap an app so that short actions, but for calls for help, take turns."""
    turn = threading.Lock()

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not _can_wait(environ):
            return app(environ, start_response)
        environ[_TURN] = turn
        with turn:
            return app(environ, start_response)

    return serve


@contextmanager
def giving_up_the_turn() -> Iterator[None]:
    """Let other presses go on during the block, if this request holds the turn."""
    if turn := request.environ.get(_TURN):
        turn.release()
    try:
        yield
    finally:
        if turn:
            turn.acquire()


def _can_wait(environ: WSGIEnvironment) -> bool:
    length = environ.get("CONTENT_LENGTH", "")
    if environ["PATH_INFO"] != PATH or not length.isdecimal() or int(length) > LONGEST_PRESS:
        return False
    body = environ["wsgi.input"].read(int(length))
    environ["wsgi.input"] = BytesIO(body)
    return b'"help"' not in body
