"""Keeps the hub's own broker running, with a login for every node that has a password."""

import logging
import sys
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from hub.mqtt.broker import rights
from hub.mqtt.broker.child import Child
from hub.mqtt.broker.listener import Listener
from hub.mqtt.broker.programs import NoMosquittoError, Program, choose_programs
from hub.storage.secret_store import SecretStore
from props.broker import BrokerAddress
from props.errors import PfahlerError
from props.protocol import Topics

log = logging.getLogger(__name__)

START_PATIENCE_S = 60.0
LOOK_EVERY_S = 0.2
RETRY_AFTER_S = 1.0


class OwnBroker:
    """Runs while it is entered. With port 0, its addresses are known only from then on."""

    def __init__(
        self,
        programs: Sequence[Program],
        folder: Path,
        listener: Listener,
        secret_store: SecretStore,
        nodes: Iterable[str],
    ) -> None:
        self._program, *self._stand_ins = programs
        self._folder = folder
        self._listener = listener
        self._secret_store = secret_store
        self._first_nodes = list(nodes)
        self._child: Child | None = None
        self._admitted: dict[str, str] = {}
        self._lock = threading.Lock()
        self.shortfall: str | None = None
        """Why nodes cannot reach it, and the fix, if it was meant to serve them."""

    @property
    def name(self) -> str:
        return self._program.name

    @property
    def address(self) -> BrokerAddress:
        """With the hub's own login, which may use every topic."""
        return self._address(rights.HUB_USER, rights.hub_password(self._secret_store))

    @property
    def guest_address(self) -> BrokerAddress:
        """With the login for Home Assistant and for what follows cues."""
        return self._address(rights.GUEST_USER, rights.guest_password(self._secret_store))

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child else None

    def address_for(self, node_id: str) -> BrokerAddress:
        """Return the broker's address with that node's login, once the broker has taken the login."""
        self.admit([node_id])
        return self._address(node_id, self._secret_store.secret("nodes", node_id))

    def admit(self, nodes: Iterable[str]) -> None:
        """Give each of these a password. A node that had one keeps it."""
        self._secret_store.secrets("nodes", nodes)
        with self._lock:
            self._follow_passwords()

    def __enter__(self) -> Self:
        self.admit(self._first_nodes)
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._admitted = rights.logins(self._secret_store)
        self._start_one_that_works()
        self._leaving = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="broker", daemon=True)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._leaving.set()
        self._watcher.join()
        with self._lock:
            self._stop()

    def _address(self, user: str, password: str) -> BrokerAddress:
        return BrokerAddress(self._listener.local_host, self._listener.port, user, password)

    def _start_one_that_works(self) -> None:
        self._listener = self._listener.with_free_port()
        try:
            self._start()
        except PfahlerError as error:
            if not self._stand_ins:
                raise
            self._program = self._stand_ins.pop(0)
            log.warning("%s\nUsing %s in its place.", error, self.name)
            self._start()

    def _start(self) -> None:
        child = Child(self._program.command(self._listener.port, self._admitted), self._folder)
        try:
            if not self._has_started(child):
                raise PfahlerError(self._why_not(child.last_words))
        except BaseException:
            child.stop()
            raise
        self._child = child

    def _has_started(self, child: Child) -> bool:
        if sys.platform != "win32":
            return child.says(" running", START_PATIENCE_S)
        # There a program's lines can wait in its buffer, when they go to a pipe.
        deadline = time.monotonic() + START_PATIENCE_S
        while child.alive and time.monotonic() < deadline:
            if child.says(" running", LOOK_EVERY_S) or self._listener.is_answering():
                return True
        return False

    def _why_not(self, said: str) -> str:
        fix = "Mend that"
        if "Unable to open config" in said:
            fix = (
                "Where AppArmor keeps Mosquitto to /etc, as on Ubuntu, add the line "
                f'`"{self._folder.resolve()}/*" r,` to /etc/apparmor.d/local/mosquitto '
                "and run `sudo systemctl reload apparmor`"
            )
        return (
            f"The broker, {self.name}, did not start. It said: {said}\n"
            f"{fix}, or start a broker yourself and name it with --broker."
        )

    def _stop(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None

    def _follow_passwords(self) -> None:
        if self._child and (logins := rights.logins(self._secret_store)) != self._admitted:
            self._program.admit(self._child, logins)
            self._admitted = logins

    def _revive(self) -> None:
        if self._child and not self._child.alive:
            log.warning("The broker, %s, has stopped. Starting it again.", self.name)
            self._stop()
        if not self._child:
            self._listener = self._listener.with_free_port()
            self._start()

    def _watch(self) -> None:
        complaint = None
        while not self._leaving.wait(RETRY_AFTER_S if complaint else LOOK_EVERY_S):
            try:
                with self._lock:
                    self._revive()
                    self._follow_passwords()
                complaint = None
            except (PfahlerError, OSError) as error:
                if str(error) != complaint:
                    log.error("%s", error)
                complaint = str(error)


def own_broker(
    data: Path, host: str, port: int, topics: Topics, secret_store: SecretStore, nodes: Iterable[str]
) -> OwnBroker:
    """Return the best broker that this machine has for `host`. It starts nothing until it is entered."""
    listener, folder = Listener.at(host, port), data / "broker"
    return OwnBroker(choose_programs(listener.ip, folder, topics), folder, listener, secret_store, nodes)


@contextmanager
def running_broker(
    data: Path, host: str, port: int, topics: Topics, secret_store: SecretStore, nodes: Collection[str]
) -> Iterator[OwnBroker]:
    """Run the broker for `host`. If Mosquitto is missing, or the game has no nodes, phones play all the same.

    In those cases a broker that cannot start gives way to one for this machine alone, with a `shortfall`.
    """
    with ExitStack() as stack:
        try:
            broker = stack.enter_context(own_broker(data, host, port, topics, secret_store, nodes))
        except PfahlerError as error:
            if nodes and not isinstance(error, NoMosquittoError):
                raise
            broker = stack.enter_context(own_broker(data, "127.0.0.1", 0, topics, secret_store, nodes))
            broker.shortfall = str(error)
        yield broker
