"""Server-sent events. One thread makes each viewer's state, and sends it only if it has changed.

So a burst of taps costs a few views a second, and nobody learns from an event that a secret has moved.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pydantic_core import to_json
from werkzeug.exceptions import ServiceUnavailable

from hub.referee.events import Stored
from hub.rules.viewer import Viewer
from hub.web.views import Views
from props.protocol import HEARTBEAT_S

MOST_STREAMS = 150
MOST_EACH = {"player": 4, "gm": 120, "host": 8, "screen": 20}
REFRESH_S = 0.2
LEAST_GAP_S = 0.01
"""Between two turns, however fast calls for help come."""
PING_S = 3.0


class Stream:
    """One open stream. It holds only the newest state, so it does not grow while it is not read."""

    def __init__(self, viewer: Viewer, is_allowed: Callable[[], bool], is_brief: bool) -> None:
        self.viewer = viewer
        self.is_brief = is_brief
        self.is_allowed = is_allowed
        self.view: dict[str, Any] | None = None
        self.event = b""
        self.ended = False
        self.changed = threading.Event()

    def end(self) -> None:
        self.ended = True
        self.changed.set()


class Streams:
    def __init__(self, views: Views) -> None:
        self.views = views
        self._lock = threading.Lock()
        self._open: list[Stream] = []
        self._versions: tuple[object, ...] = ()
        self._next_health = 0.0
        self._calls_changed = threading.Event()
        views.referee.on_stored.listen(self._note_calls)

    def open(self, viewer: Viewer, is_allowed: Callable[[], bool], is_brief: bool = False) -> Stream:
        """Add a stream. A brief one, such as a page's, gets the game's `brief_view`."""
        stream = Stream(viewer, is_allowed, is_brief)
        with self._lock:
            own = [other for other in self._open if other.viewer == viewer and not other.ended]
            if len(own) >= MOST_EACH[viewer.role]:
                own[0].end()
            # The last few places are kept, so that phones cannot shut out those who run the game.
            if len(self._open) >= MOST_STREAMS - (0 if viewer.role in ("gm", "host") else 5):
                raise ServiceUnavailable("Too many pages are open. Close some tabs.", retry_after=5)
            self._send([stream])
            self._open.append(stream)
        return stream

    def events(self, stream: Stream, has_left: Callable[[], bool]) -> Iterator[bytes]:
        while True:
            # Clearing after a wait that timed out would lose a state that came just then.
            if is_news := stream.changed.wait(PING_S):
                stream.changed.clear()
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

    def turn(self) -> None:
        """Wait for the next refresh, which a call for help or its all-clear brings on at once, and do it."""
        if is_urgent := self._calls_changed.wait(REFRESH_S):
            self._calls_changed.clear()
        self.refresh(is_urgent)

    def refresh(self, is_urgent: bool = False) -> None:
        """Send each stream its viewer's state, if that has changed. Unless that is urgent, taps go first."""
        referee = self.views.referee
        with self._lock:
            versions = (referee.version, self.views.staff_version)
            now = referee.clock.seconds()
            if versions[:1] != self._versions[:1]:
                due = sorted(self._open, key=lambda stream: stream.viewer.role not in ("gm", "host"))
            elif versions != self._versions or now >= self._next_health:
                due = [stream for stream in self._open if stream.viewer.role in ("gm", "host")]
            else:
                return
            if due:
                self._send(due if is_urgent else referee.right_of_way.giving_way(due))
            # Only now, so that a state that could not be made is tried again.
            self._versions, self._next_health = versions, now + HEARTBEAT_S

    def _note_calls(self, stored: Stored) -> None:
        if any(change.table == stored.game.calls.name for change in stored.revision.changes):
            self._calls_changed.set()

    def _send(self, streams: Iterable[Stream]) -> None:
        game = self.views.referee.snapshot()
        views: dict[tuple[Viewer, bool], dict[str, Any]] = {}
        events: dict[tuple[Viewer, bool], bytes] = {}
        for stream in streams:
            viewer = stream.viewer
            if viewer.player and viewer.player not in game.setup.players:
                stream.end()
                continue
            if (key := (viewer, stream.is_brief)) not in views:
                views[key] = self.views.of(game, viewer, "brief" if stream.is_brief else "live")
            if views[key] != stream.view:
                if key not in events:
                    events[key] = b"data: %s\n\n" % to_json({**views[key], "t": game.t})
                stream.view, stream.event = views[key], events[key]
                stream.changed.set()
