"""What every request must pass, and what every response carries."""

import threading
import time
from collections import deque

from flask import Response, current_app, request
from werkzeug.exceptions import Forbidden, RequestEntityTooLarge, TooManyRequests

LARGEST_REQUEST = 64 * 1024
MOST_COUNTED = 10_000

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
# At the edge of the Wi-Fi a page may arrive and its scripts not. So a browser is to use the copies that it
# has at once, and ask for newer ones behind the page's back.
STATIC_CACHING = "max-age=0, stale-while-revalidate=43200"


def check_request() -> None:
    """Refuse a request that is too large or from another site. A route may set its own `largest_request`."""
    route = current_app.view_functions.get(request.endpoint or "")
    request.max_content_length = largest = getattr(route, "largest_request", LARGEST_REQUEST)
    if (request.content_length or 0) > largest:
        raise RequestEntityTooLarge(f"A request may hold {largest // 1024} KiB at most. Send less.")
    if request.method not in ("GET", "HEAD", "OPTIONS") and is_cross_site():
        raise Forbidden("That came from another site. Use the hub's own pages.")


def is_cross_site() -> bool:
    """Return whether a browser sent this request from a page that is not the hub's."""
    # A browser names the origin of each POST, and a page cannot change that. Other programs name none.
    if site := request.headers.get("Sec-Fetch-Site"):
        if site not in ("same-origin", "none"):
            return True
    elif (origin := request.headers.get("Origin", request.headers.get("Referer"))) is not None:
        return not f"{origin.partition('://')[2]}/".startswith(f"{request.host}/")
    return False


def add_headers(response: Response) -> Response:
    """Add the security and caching headers."""
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if str(request.endpoint).rpartition(".")[2] == "static" and response.status_code < 400:
        response.headers["Cache-Control"] = STATIC_CACHING
    response.headers.setdefault("Cache-Control", "no-store")
    return response


class Limit:
    """A rate limit: `most` events a minute for each sender. `check` raises TooManyRequests past that.

    The `limits` package does the same, at the cost of a timer thread, 1.2 MB and four more packages.
    """

    WINDOW_S = 60

    def __init__(self, most: int, refusal: str) -> None:
        self._most = most
        self._refusal = refusal
        self._lock = threading.Lock()
        self._times: dict[str, deque[float]] = {}

    def check(self, who: str) -> None:
        with self._lock:
            times = self._times.get(who, deque())
            wait = times[0] + self.WINDOW_S - time.monotonic() if len(times) == self._most else 0
        if wait > 0:
            raise TooManyRequests(f"{self._refusal} Try again in a minute.", retry_after=int(wait) + 1)

    def count(self, who: str) -> None:
        with self._lock:
            if who not in self._times and len(self._times) == MOST_COUNTED:
                del self._times[next(iter(self._times))]
            self._times.setdefault(who, deque(maxlen=self._most)).append(time.monotonic())
