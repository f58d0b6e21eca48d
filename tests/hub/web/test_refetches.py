import threading
from concurrent.futures import ThreadPoolExecutor

from hub.web.refetches import AT_ONCE, taking_turns
from tests.parts import until

REFETCH = {"HTTP_PFAHLER_REFETCH": "1"}


def test_refetches_take_turns_and_hold_up_nothing_else():
    drawing, may_finish = [], threading.Event()

    def app(environ, _):
        drawing.append(environ)
        return [b"page" if environ and may_finish.wait(60) else b"help"]

    serve = taking_turns(app)
    with ThreadPoolExecutor(2 * AT_ONCE) as phones:
        pages = [phones.submit(serve, REFETCH, None) for _ in range(2 * AT_ONCE)]
        until(lambda: all(page.running() for page in pages) and len(drawing) >= AT_ONCE, "the first turns")
        answer, begun = serve({}, None), drawing.count(REFETCH)
        may_finish.set()
    assert (answer, begun) == ([b"help"], AT_ONCE)
    assert [page.result() for page in pages] == [[b"page"]] * 2 * AT_ONCE
