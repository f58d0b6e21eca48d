"""Work that takes a while, such as a rehearsal. It runs on a thread, and its page shows the progress."""

import logging
import threading
from contextlib import closing
from dataclasses import dataclass, field

from hub.web.editor.draft import Draft
from hub.web.editor.folder import GameFolder
from hub.web.editor.parts import Change, Work
from props.errors import PfahlerError

log = logging.getLogger("pfahler")


@dataclass
class Job:
    """One piece of work for one game. `progress` goes from 0 to 1."""

    folder: GameFolder
    action: str
    said: str
    progress: float = 0
    problem: str | None = None
    is_stopped: bool = False
    thread: threading.Thread = field(init=False)

    @property
    def is_running(self) -> bool:
        return self.thread.is_alive()


class Jobs:
    """Runs one job at a time, since a hub may be running too. A new job stops the one before."""

    def __init__(self) -> None:
        self._latest: Job | None = None
        self._lock = threading.RLock()

    def of(self, folder: GameFolder) -> Job | None:
        """Return the latest job, if it was for this game."""
        job = self._latest
        return job if job and job.folder is folder else None

    def start(self, folder: GameFolder, base: Draft, action: str, said: str, work: Work) -> None:
        """Run `work` on a thread, and save the change that it ends with."""
        with self._lock:
            self.close()
            job = Job(folder, action, said)
            job.thread = threading.Thread(target=_run, args=(job, base, work), name=action, daemon=True)
            job.thread.start()
            self._latest = job

    def close(self) -> None:
        """Stop any that is running, and wait for that. It then changes nothing."""
        with self._lock:
            if job := self._latest:
                job.is_stopped = True
                job.thread.join()


def _run(job: Job, base: Draft, work: Work) -> None:
    try:
        with closing(work):
            for step in work:
                if job.is_stopped:
                    return
                if isinstance(step, Change):
                    job.folder.apply(base, step)
                else:
                    job.progress = step
    except (PfahlerError, OSError) as error:
        job.problem = str(error)
    except Exception:
        job.problem = "That broke off, through a fault in the game’s code. Pfahler’s window has the details."
        log.exception("%s broke off.", job.action)
