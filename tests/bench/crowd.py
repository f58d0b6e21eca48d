"""Taps while fifty nodes and a hundred phones are connected, and the hub's memory then."""

import multiprocessing
import selectors
import socket
from contextlib import contextmanager
from statistics import median

import psutil

from tests.bench import rivals
from tests.bench.figures import Figure, megabytes, ms, percentile
from tests.bench.load import Load
from tests.bench.venue import fifty_nodes_taps, write_venue
from tests.hubs import TOKEN
from tests.parts import until

PHONES, RATE = 100, 20


def players_tokens(hub):
    return [link["token"] for player, link in hub.get("/api/links").items() if player != "sam"]


def _get(port, path, token, sock=None):
    headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n" + "Pfahler-Refetch: 1\r\n" * (
        path == "/"
    )
    sock = sock or socket.create_connection(("127.0.0.1", port))
    sock.sendall(f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode())
    return sock


def _watch(port, tokens, fetch_pages, events, pages):
    """Hold a stream for each token. As a browser would, perhaps fetch the page again at each event."""
    selector, fetching = selectors.DefaultSelector(), {}
    for token in tokens:
        selector.register(_get(port, "/api/stream", token), selectors.EVENT_READ, token)
    while True:
        for key, _ in selector.select():
            data = key.fileobj.recv(1 << 20)
            assert data, "the hub ended a stream"
            if key.data is None:
                pages.value += data.startswith(b"HTTP/1.1 200")
            elif b'data: {"' in data:
                events.value += 1
                if fetch_pages and key.data not in fetching:
                    fetching[key.data] = socket.create_connection(("127.0.0.1", port))
                    selector.register(fetching[key.data], selectors.EVENT_READ)
                if fetch_pages:
                    _get(port, "/", key.data, fetching[key.data])


@contextmanager
def watchers(port, tokens, fetch_pages):
    events, pages = multiprocessing.Value("i"), multiprocessing.Value("i")
    process = multiprocessing.Process(target=_watch, args=(port, tokens, fetch_pages, events, pages))
    process.start()
    try:
        until(
            lambda: events.value >= len(tokens) and (not fetch_pages or pages.value >= len(tokens)), "streams"
        )
        yield
        assert process.is_alive()
        assert events.value > len(tokens)
    finally:
        process.kill()
        process.join()


def crowd(broker, folder, scale):
    game = write_venue(folder / "large.toml", wings=10, victims=PHONES)
    for fetch_pages in (False, True):
        taps, prefix = fifty_nodes_taps(game), f"hub-{fetch_pages}"
        with (
            rivals.hub(broker, prefix, folder, folder / "large.toml") as hub,
            Load(broker.port, prefix, taps) as load,
        ):
            tokens = players_tokens(hub)
            with watchers(hub.port, tokens + [TOKEN] * fetch_pages, fetch_pages):
                took = load.steady(taps, RATE, 2 + scale(28))
                memory = megabytes(psutil.Process(hub.process.pid))
        p99 = percentile(took, 0.99)
        result = f"{ms(p99)} (median {ms(median(took))})"
        if fetch_pages:
            yield Figure(
                "… with a dashboard too, and each page fetched at each event",
                f"{result}, {memory:.0f} MB",
                "75 MB",
                memory <= 75,
            )
        else:
            yield Figure("p99 with 50 nodes and 100 streams, at 20 taps/s", result, "under 20 ms", p99 < 0.02)
            yield Figure("The hub's memory with 100 streams", f"{memory:.0f} MB", "80 MB", memory <= 80)
