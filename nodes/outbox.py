"""The reports that have no verdict yet, kept through a power cut.

The file is JSON lines. The first is `{"outbox": 1}`, and each of the others is one of:

    {"report": {…}}        a new report, or one that has gained `shown`
    {"done": [BOOT, SEQ]}  its verdict came
    {"state": {…}}         what the hub last told this node
    {"damaged": BOOL}      whether reports may have been lost to damage in this round

A line goes to the kernel before its report is sent. Another thread then waits for the card.
"""

import json
import logging
import os
import shutil
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from props.errors import PfahlerError
from props.protocol import MAX_PAYLOAD, Payload

log = logging.getLogger(__name__)

FORMAT = 1
MOST_WAITING = 5000
MOST_SPENT_LINES = 1000
LONGEST_LINE = 8 * MAX_PAYLOAD

Receipt = tuple[str, int]


class Outbox:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "outbox.jsonl"
        self.state: Payload = {}
        self.on_disk = True
        self.damaged = False
        self._damaged_on_disk = False
        self._reports: OrderedDict[Receipt, Payload] = OrderedDict()
        self._lines = 0
        # The newest `seq` of this boot that was written, and that is known to be on the card.
        self._written_seq = self._synced_seq = 0
        self._unsynced = threading.Event()
        self._closing = False
        self._syncer = threading.Thread(target=self._keep_syncing, name="outbox", daemon=True)

    def open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self.path.exists():
                self._load()
        except OSError as error:
            raise PfahlerError(
                f"{self.path}: the outbox cannot be opened ({error.strerror}). "
                "Name a folder that this user may write, with --data or `data` in the config."
            ) from None
        # Starting on a fresh file leaves no torn line for the next one to be joined to.
        self._rewrite()
        self._syncer.start()

    def close(self) -> None:
        self.tidy()
        self._closing = True
        self._unsynced.set()
        self._syncer.join()

    def __len__(self) -> int:
        return len(self._reports)

    @property
    def is_full(self) -> bool:
        return len(self._reports) >= MOST_WAITING

    @property
    def oldest(self) -> Payload | None:
        return next(iter(self._reports.values()), None)

    def put(self, report: Payload) -> None:
        """Add a report, or replace the one with its `boot` and `seq`, which keeps its turn."""
        self._reports[report["boot"], report["seq"]] = report
        self._append({"report": report}, sync=False)
        self._written_seq = max(self._written_seq, report["seq"])
        self._unsynced.set()

    def secure(self, report: Payload) -> None:
        """Return once a report that was put is on the card. Mostly it has been for long."""
        if report["seq"] > self._synced_seq:
            self._sync()

    def settle(self, report: Payload) -> None:
        del self._reports[report["boot"], report["seq"]]
        # If a power cut loses this line, the report is sent again and the hub knows it. So spare the card.
        self._append({"done": [report["boot"], report["seq"]]}, sync=False)

    def remember(self, state: Payload) -> None:
        if state != self.state:
            self.state = state
            self._append({"state": state})
        if self.damaged != self._damaged_on_disk:
            self._damaged_on_disk = self.damaged
            self._append({"damaged": self.damaged})

    def tidy(self) -> None:
        """Write the file afresh if it is mostly spent, or if a write failed. Call this now and then."""
        if not self.on_disk or self._lines > MOST_SPENT_LINES + 3 * len(self._reports):
            self._rewrite()

    def _load(self) -> None:
        whole = []
        for line in self._stored_lines():
            try:
                # A power cut can leave zeros where a write was meant to go.
                record = json.loads(line.strip(b"\0"))
            except (ValueError, RecursionError):
                record = None
            whole.append(self._replay(record))
        # The file is born whole, with two lines, and a power cut tears only the last of those added later.
        if len(whole) < 2 or not all(whole[:2] + whole[:-1]):
            self.damaged = True
            with suppress(OSError):
                shutil.copy(self.path, self.path.with_suffix(".damaged"))
            log.error("%s was emptied or damaged, so taps that waited in it may be lost.", self.path)
        elif not whole[-1]:
            log.warning("%s: left out its last line, which was torn, as by a power cut.", self.path)

    def _stored_lines(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            yield from (line for line in iter(lambda: file.readline(LONGEST_LINE), b"") if line.strip())

    def _replay(self, record: object) -> bool:
        match record:
            case {"outbox": version}:
                if version != FORMAT:
                    raise PfahlerError(
                        f"{self.path}: a newer Pfahler wrote this outbox. Update this node, "
                        "or move the file away to give up the taps in it."
                    )
            case {"report": {"boot": str(boot), "seq": int(seq), "type": str()} as report}:
                self._reports[boot, seq] = dict(report)
            case {"done": [str(boot), int(seq)]}:
                self._reports.pop((boot, seq), None)
            case {"state": dict(state)}:
                self.state = state
            case {"damaged": bool(damaged)}:
                self.damaged = damaged
            case _:
                return False
        return True

    def _append(self, record: Payload, sync: bool = True) -> None:
        if not self.on_disk:
            return
        try:
            with self.path.open("ab") as file:
                file.write(_line(record))
        except OSError as error:
            self._failed(error)
            return
        self._lines += 1
        if sync:
            self._unsynced.set()

    def _rewrite(self) -> None:
        records: list[Payload] = [{"outbox": FORMAT}, {"state": self.state}]
        self._damaged_on_disk = self.damaged
        records += [{"damaged": True}] if self.damaged else []
        records += ({"report": report} for report in self._reports.values())
        draft = self.path.with_suffix(".new")
        try:
            with draft.open("wb") as file:
                file.writelines(map(_line, records))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
        except OSError as error:
            self._failed(error)
            return
        if not self.on_disk:
            log.info("%s can be written again.", self.path)
        self.on_disk, self._lines = True, len(records)
        self._unsynced.set()

    def _failed(self, error: OSError) -> None:
        if self.on_disk:
            log.error(
                "%s cannot be written (%s). Taps still count, but those that wait are lost if the power "
                "fails. Free some space, or check the card and the folder's rights.",
                self.path,
                error.strerror,
            )
        self.on_disk = False

    def _keep_syncing(self) -> None:
        last_round = False
        while not last_round:
            self._unsynced.wait()
            self._unsynced.clear()
            last_round = self._closing
            self._sync()

    def _sync(self) -> None:
        written = self._written_seq
        try:
            _sync(self.path, os.O_WRONLY)
            if os.name == "posix":
                _sync(self.path.parent, os.O_RDONLY)
        except OSError as error:
            self._failed(error)
        else:
            self._synced_seq = max(self._synced_seq, written)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _line(record: Payload) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
