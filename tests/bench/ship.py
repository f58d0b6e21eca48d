"""A convention: 600 players of Ship, 140 of them with a page open."""

import selectors
import time
from contextlib import ExitStack, closing
from statistics import median

import psutil
import tomlkit

from props.gamefile import read_game
from tests.bench import rivals
from tests.bench.figures import Figure, megabytes, ms
from tests.bench.phones import Phone, phones_of
from tests.hubs import SHIP, TOKEN

PLAYERS, STREAMS, ITEMS_EACH = 600, 140, 2


def _write_voyage(path):
    game = read_game(SHIP).game.document()
    for number in range(len(game["players"]), PLAYERS):
        player = f"passenger-{number}"
        game["players"][player] = game["players"]["ada"] | {
            "name": f"Passenger {number}",
            "tags": [f"B1{number:06X}"],
        }
        for item in range(ITEMS_EACH):
            game["items"][f"item-{number}-{item}"] = {"name": f"Item {item}", "owner": player, "in": "room"}
    path.write_text(tomlkit.dumps(game))
    return path


def _until_all_hear(streams, words):
    """Read each stream until it has sent these words."""
    with selectors.DefaultSelector() as selector:
        for stream in streams:
            selector.register(stream.sock, selectors.EVENT_READ, bytearray())
        while selector.get_map():
            ready = selector.select(60)
            assert ready, "a stream fell silent"
            for key, _ in ready:
                data = key.fileobj.recv(1 << 20)
                assert data, "the hub ended a stream"
                key.data[:] = key.data[-len(words) :] + data
                if words in key.data:
                    selector.unregister(key.fileobj)


def ship(broker, folder, scale):
    took = []
    with ExitStack() as stack:
        hub = stack.enter_context(rivals.hub(broker, "hub", folder, _write_voyage(folder / "ship.toml")))
        caller, *streams = phones_of(hub, stack, STREAMS)
        streams.append(stack.enter_context(closing(Phone(hub.port, None, TOKEN))))
        for stream in streams:
            stream.ask("/api/stream?brief=1")
        for _ in range(scale(10)):
            _until_all_hear(streams, b'"help":[]')
            time.sleep(0.5)
            began = time.perf_counter()
            caller.press("help")
            _until_all_hear(streams, b'"help":[{')
            took.append(time.perf_counter() - began)
            caller.answer()
            hub.do("all_clear")
        with hub.open("/") as page:
            size = len(page.read())
        memory = megabytes(psutil.Process(hub.process.pid))
    reached = median(took)
    measure = f"Ship with {PLAYERS} players: a call for help reaches {STREAMS} streams"
    yield Figure(measure, ms(reached), "under 200 ms", reached < 0.2)
    yield Figure("… the hub's memory", f"{memory:.0f} MB", "120 MB", memory <= 120)
    yield Figure("… the staff's first page", f"{size / 1000:.0f} kB")
