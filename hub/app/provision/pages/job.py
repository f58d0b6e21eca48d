"""One set-up at a time, in a thread, while a page shows its lines and answers its questions."""

import logging
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

from props.errors import PfahlerError

log = logging.getLogger("pfahler")

ANSWER_S = 300

Work = Callable[[Callable[[str], None], Callable[[str], bool]], object]


class SetUpJob:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.failure: str | None = None
        self.question: tuple[int, str] | None = None
        """The question that waits for its answer, with a number that no other question has."""
        self._asked = 0
        self._answers: SimpleQueue[bool] = SimpleQueue()
        self._lock = threading.Lock()
        self.is_running = False

    def start(self, work: Work) -> bool:
        """Run `work(say, ask)`. False if the last set-up is still running."""
        with self._lock:
            if self.is_running:
                return False
            self.is_running, self.lines, self.failure = True, [], None
        threading.Thread(target=self._run, args=(work,), name="set-up", daemon=True).start()
        return True

    def answer(self, number: object, yes: bool) -> bool:
        """Answer the question with this number. Returns False if that is not the one that waits."""
        with self._lock:
            if self.question is None or self.question[0] != number:
                return False
            self.question = None
            self._answers.put(yes)
        return True

    def _run(self, work: Work) -> None:
        try:
            work(self.lines.append, self._ask)
        except PfahlerError as error:
            self.failure = str(error)
        except Exception:
            log.exception("Setting up a node failed.")
            self.failure = "That failed, for a reason that is in the hub's log."
        finally:
            self.question, self.is_running = None, False

    def _ask(self, question: str) -> bool:
        self._asked += 1
        self._answers = SimpleQueue()
        self.question = (self._asked, question.strip())
        try:
            return self._answers.get(timeout=ANSWER_S)
        except Empty:
            raise PfahlerError("Nobody answered. Unplug the board: it is a node, but not checked.") from None
