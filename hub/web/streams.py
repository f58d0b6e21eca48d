"""Server-sent events. One thread makes each viewer's state, and sends it only if it has changed.

So a burst of taps costs a few views a second, and nobody learns from an event that a secret has moved.
"""

import threading
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import to_json
from werkzeug.exceptions import ServiceUnavailable

from hub.context import Hub
from hub.rules.viewer import Viewer
from hub.web.views import view_of
from props.protocol import HEARTBEAT_S

MOST_STREAMS = 150
MOST_EACH = {"player": 4, "gm": 120, "host": 8, "screen": 20}
REFRESH_S = 0.2
PING_S = 3.0


class Stream:
    """It holds only the newest state, so one that is not read takes no more room as time goes on."""

    def __init__(self, viewer: Viewer, is_allowed: Callable[[], bool]) -> None:
        self.viewer = viewer
        self.is_allowed = is_allowed
        self.view: dict[str, Any] | None = None
        self.event = b""
        self.ended = False
        self.bell = threading.Event()

    def end(self) -> None:
        self.ended = True
        self.bell.set()


class Streams:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._lock = threading.Lock()
        self._open: list[Stream] = []
        self._versions: tuple[int, ...] = ()
        self._next_health = 0.0

    def open(self, viewer: Viewer, is_allowed: Callable[[], bool]) -> Stream:
        stream = Stream(viewer, is_allowed)
        with self._lock:
            own = [other for other in self._open if other.viewer == viewer and not other.ended]
            if len(own) >= MOST_EACH[viewer.role]:
                own[0].end()
            # The last few places are kept, so that phones cannot shut out those who run the night.
            if len(self._open) >= MOST_STREAMS - (0 if viewer.role in ("gm", "host") else 5):
                raise ServiceUnavailable("Too many pages are open. Close some tabs.", retry_after=5)
            self._send([stream])
            self._open.append(stream)
        return stream

    def events(self, stream: Stream, has_left: Callable[[], bool]) -> Iterator[bytes]:
        while True:
            is_news = stream.bell.wait(PING_S)
            stream.bell.clear()
            if stream.ended or has_left() or not stream.is_allowed():
                return
            # A page cannot see a comment, and it needs the ping to tell a quiet game from a lost link.
            yield stream.event if is_news else b"event: ping\ndata: {}\n\n"

    def close(self, stream: Stream) -> None:
        with self._lock:
            self._open.remove(stream)

    def end_all(self) -> None:
        with self._lock:
            for stream in self._open:
                stream.end()

    def refresh(self) -> None:
        hub = self._hub
        with self._lock:
            versions = (hub.referee.version, hub.notices.version, hub.gateway.roster.version)
            now = hub.referee.clock.seconds()
            if versions[:1] != self._versions[:1]:
                due = list(self._open)
            elif versions != self._versions or now >= self._next_health:
                due = [stream for stream in self._open if stream.viewer.role in ("gm", "host")]
            else:
                return
            self._versions, self._next_health = versions, now + HEARTBEAT_S
            if due:
                self._send(due)

    def _send(self, streams: list[Stream]) -> None:
        game = self._hub.referee.snapshot()
        views: dict[Viewer, dict[str, Any]] = {}
        events: dict[Viewer, bytes] = {}
        for stream in streams:
            viewer = stream.viewer
            if viewer.player and viewer.player not in game.setup.players:
                stream.end()
                continue
            if viewer not in views:
                views[viewer] = view_of(self._hub, game, viewer)
            if views[viewer] != stream.view:
                if viewer not in events:
                    events[viewer] = b"data: %s\n\n" % to_json({**views[viewer], "t": game.t})
                stream.view, stream.event = views[viewer], events[viewer]
                stream.bell.set()
