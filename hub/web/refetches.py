"""Makes pages that refresh themselves take turns.

One change can make every phone fetch its page again. To draw them all at once would be no quicker, would
hold all of them in memory together, and would make taps and calls for help share the processor with each.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

AT_ONCE = 3


def taking_turns(app: WSGIApplication) -> WSGIApplication:
    """Wrap an app so that it draws only a few requests with the header `Pfahler-Refetch` at one time."""
    # On threads of their own, because each thread that has drawn a page keeps some 100 kB of stack and heap.
    drawing = ThreadPoolExecutor(AT_ONCE, "drawing")

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "HTTP_PFAHLER_REFETCH" not in environ:
            return app(environ, start_response)
        return drawing.submit(app, environ, start_response).result()

    return serve
