"""Running the hub of one of the library's games, behind the library's port."""

import json
import logging
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask

from hub.addresses import EVERY_ADDRESS, Addresses
from hub.app.library import syncing
from hub.app.library.games import Library
from hub.app.library.network import Network
from hub.app.running import running_hub
from hub.mqtt.broker.installation import find_mosquitto
from hub.referee.live import Referee
from hub.referee.source import OnChange
from hub.rounds import CALL_IS_OPEN
from hub.settings import LOOPBACK, Settings
from hub.storage.atomic_files import write_whole
from hub.web.editor.folder import GameFolder
from hub.web.plugins import Plugin
from props.errors import InvalidInputError, PfahlerError

log = logging.getLogger(__name__)

LIBRARY_PATHS = ("games", "library")
PATIENCE_S = 20
IN_PLAY = ("running", "paused")


@dataclass(frozen=True)
class Hosted:
    """The game whose hub is running."""

    game: GameFolder
    referee: Referee
    addresses: Addresses

    @property
    def phase(self) -> str:
        return self.referee.query(lambda game: game.phase)

    @property
    def is_behind(self) -> bool:
        """Whether the game file has changes that the hub lacks."""
        draft = self.game.read()
        return not draft.is_valid or draft.valid_game().document() != self.referee.setup.document()


class Hosting:
    """The WSGI app on the port. The hosted game's hub answers all that is not the library's own.

    One thread starts and stops everything, since a lock on a file belongs to the thread that took it.
    """

    def __init__(
        self,
        library: Library,
        network: Network,
        token: str | None,
        broker_port: int,
        plugins: Sequence[Plugin],
    ) -> None:
        self.network = network
        self.hosted: Hosted | None = None
        self._library, self._token, self._broker_port, self._plugins = library, token, broker_port, plugins
        self._state = library.root / "hosting.json"
        self._worker = ThreadPoolExecutor(1, "library")
        self._syncing = threading.Lock()
        self._is_steady = threading.Event()
        self._hub = ExitStack()
        self._hub_app: Flask | None = None
        self._own_app: WSGIApplication

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self.network.note_request(environ.get("REMOTE_ADDR", LOOPBACK))
        path = environ["PATH_INFO"]
        is_own = path.strip("/").partition("/")[0] in LIBRARY_PATHS or path == "/api/games"
        if is_own:
            return self._own_app(environ, start_response)
        # A phone must not be told that there is no game, just as that is being started again.
        self._is_steady.wait(PATIENCE_S)
        return (self._hub_app or self._own_app)(environ, start_response)

    @contextmanager
    def serving(self, own_app: WSGIApplication) -> Iterator[None]:
        """Open the port, and go on with the game that was being hosted the last time."""
        self._own_app = own_app
        with self._worker:
            try:
                self._do(self._open)
                yield
            finally:
                self._do(self._stop)
                self._do(self.network.close)

    @property
    def can_serve_nodes(self) -> bool:
        """Whether Mosquitto is installed. Nodes on the network cannot use the built-in broker."""
        return find_mosquitto() is not None

    def play(self, game: GameFolder, *, afresh: bool = False) -> Hosted:
        """Host this game as its file now is, in place of any other. `afresh` begins a new round."""
        self._do(lambda: self._play(game, afresh))
        assert self.hosted
        return self.hosted

    def stop(self) -> None:
        """Stop the hub. Raises InvalidInputError during a call for help."""
        self._refuse_during_a_call()
        self._do(self._stop)
        self._remember()

    def take_in_changes(self, game: GameFolder) -> None:
        """Write what was changed on this game's dashboard into its file."""
        with self._syncing:
            if self.hosted and self.hosted.game is game:
                syncing.to_file(self.hosted.referee, game)

    def let_phones_in(self, is_on: bool) -> Callable[[], object]:
        """Return a function that throws the switch. It closes every connection, so answer first."""
        if not self.network.can_switch:
            raise InvalidInputError(
                f"Pfahler was started with --host {self.network.host}, and keeps to that."
            )
        if not is_on:
            self._refuse_during_a_call()
        if hosted := self.hosted:
            self.take_in_changes(hosted.game)
            if hosted.is_behind and hosted.phase in IN_PLAY:
                raise InvalidInputError(
                    "The round in play lacks your latest changes. Apply them on the Play step, or undo them."
                )
            hosted.game.read().valid_game()
        self.network.wanted = EVERY_ADDRESS[0] if is_on else LOOPBACK
        return lambda: self._worker.submit(self._holding_requests, self._switch)

    def _refuse_during_a_call(self) -> None:
        if (hosted := self.hosted) and hosted.referee.query(lambda game: bool(game.calls)):
            raise InvalidInputError(CALL_IS_OPEN.message)

    def _do(self, work: Callable[[], None]) -> None:
        self._worker.submit(self._holding_requests, work).result()

    def _holding_requests(self, work: Callable[[], None]) -> None:
        self._is_steady.clear()
        try:
            work()
        finally:
            self._is_steady.set()

    def _open(self) -> None:
        self.network.open(self)
        self._resume()

    def _play(self, game: GameFolder, afresh: bool) -> None:
        self.take_in_changes(game)
        game.read().valid_game()
        if self.hosted and self.hosted.game is game and not afresh:
            with self._syncing:
                syncing.to_hub(self.hosted.referee, game)
            return
        self._refuse_during_a_call()
        self._stop()
        try:
            self._start(game, "fresh" if afresh else "apply")
        except PfahlerError as error:
            problems = (
                problem.replace("add --fresh", "press “Begin a new round”") for problem in error.problems
            )
            raise PfahlerError(*problems) from None
        finally:
            self._remember()

    def _start(self, game: GameFolder, on_change: OnChange) -> None:
        network = self.network
        settings = Settings(
            game.file,
            game.data,
            host=network.host,
            port=network.port,
            broker_port=_if_free(network.host, self._broker_port),
            token=self._token,
            on_change=on_change,
            in_library=True,
        )
        hub = self._hub.enter_context(running_hub(settings, serve=self._mounted, plugins=self._plugins))
        self.hosted = Hosted(game, hub.referee, hub.addresses)
        self.take_in_changes(game)

    @contextmanager
    def _mounted(self, app: Flask) -> Iterator[None]:
        self._hub_app = app
        try:
            yield
        finally:
            self._hub_app = None

    def _stop(self) -> None:
        if self.hosted:
            # The journal keeps them, and they are taken in when the game is next hosted.
            with suppress(PfahlerError):
                self.take_in_changes(self.hosted.game)
        with self._syncing:
            self.hosted = None
        self._hub.close()

    def _switch(self) -> None:
        if self.network.wanted == self.network.host:
            return
        hosted = self.hosted
        try:
            self._stop()
            self.network.move(self)
            if hosted:
                self._start(hosted.game, "apply")
            self._remember()
        except (PfahlerError, OSError) as error:
            self.network.problem = str(error)
            log.error("%s", error)

    def _remember(self) -> None:
        state = {"game": self.hosted and self.hosted.game.id, "phones": self.network.lets_phones_in}
        write_whole(self._state, json.dumps(state).encode())

    def _resume(self) -> None:
        """Host the last game again. Let phones in only for a round in play: the network may be another."""
        try:
            state = json.loads(self._state.read_bytes())
            game = self._library.find(state["game"])
        except (OSError, ValueError, TypeError, KeyError, PfahlerError):
            return
        try:
            self._start(game, "stop")
        except PfahlerError:
            log.warning("%s was not started again. Open it, and go to its Play step.", game.id)
            return
        if state.get("phones") and self.network.can_switch and self.hosted and self.hosted.phase in IN_PLAY:
            self.network.wanted = EVERY_ADDRESS[0]
            self._switch()


def _if_free(host: str, port: int) -> int:
    """Return the port if it is free, or else 0 for any port. Nodes find the broker by mDNS."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        return 0
    return port
