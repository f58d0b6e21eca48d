"""The node under test: a program that the suite runs, or a real one with a person beside it."""

import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Protocol

from props.errors import PfahlerError

UID = "04A23B1A6F6180"


class Subject(Protocol):
    uid: str | None
    """The UID of the tag that is tapped, if it is known beforehand."""

    def switch_on(self) -> None: ...

    def cut_power(self) -> None: ...

    def tap(self) -> None: ...

    def shows(self, kind: str, name: str) -> bool | None:
        """Return whether its `light` or its `relay` is so now. None if that cannot be seen yet."""

    def close(self) -> None: ...


class Command:
    """A program that reads UIDs and prints signals as `pfahler-node run --virtual` does."""

    uid: str | None = UID

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._process: subprocess.Popen[str] | None = None
        self._latest: dict[str, str] = {}

    def switch_on(self) -> None:
        self._latest = {"relay": "off"}
        try:
            self._process = subprocess.Popen(
                self._words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
        except OSError as error:
            raise PfahlerError(f"{self._words[0]} cannot be run: {error.strerror}.") from None
        threading.Thread(target=self._watch, args=(self._process.stdout, self._latest), daemon=True).start()

    def cut_power(self) -> None:
        if self._process and self._process.stdin:
            self._process.kill()
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()

    close = cut_power

    def tap(self) -> None:
        assert self._process is not None
        with suppress(OSError):
            print(self.uid, file=self._process.stdin, flush=True)

    def shows(self, kind: str, name: str) -> bool | None:
        return self._latest.get(kind) == name or None

    def _watch(self, lines: IO[str], latest: dict[str, str]) -> None:
        with lines:
            for line in lines:
                kind, _, latest_name = line.strip().partition(" ")
                latest[kind] = latest_name


class ByHand:
    """Tells a person what to do. `ask` may take its time: the hub's heartbeat goes on in the meantime."""

    uid: str | None = None

    def __init__(self, say: Callable[[str], None], ask: Callable[[str], bool]) -> None:
        self._say = say
        self._ask = ask
        self._asking: threading.Thread | None = None
        self._answer: bool | None = None

    def switch_on(self) -> None:
        self._say("      Switch the node on.")

    def cut_power(self) -> None:
        self._say("      Pull the node's plug, and wait.")

    def tap(self) -> None:
        self._say("      Tap a tag, the same one each time, and take it away.")

    def shows(self, kind: str, name: str) -> bool | None:
        if self._asking is None:
            self._asking = threading.Thread(target=self._get_answer, args=(kind, name), daemon=True)
            self._asking.start()
        if self._asking.is_alive():
            return None
        self._asking = None
        return bool(self._answer)

    def close(self) -> None:
        """Do nothing: the person switches the node off."""

    def _get_answer(self, kind: str, name: str) -> None:
        self._answer = None
        self._answer = self._ask(f'      Is its {kind} "{name}"?')
