"""The reports that have no verdict yet, in a board's flash. Only the oldest few are in memory.

The folder has `state.json`, and numbered files of up to twelve reports, a JSON line each. A report that
gains `shown` is added again, and `{"done": [BOOT, SEQ]}` marks that one and those before it as answered.
A file is removed when all of it is answered, and none is written in place. So littlefs, which commits a
file as it is closed and takes free blocks in turn, keeps each whole through a power cut and spreads the wear.
"""

import json
import logging
import os
from collections.abc import Iterator

from firmware.files import exists, make_folders, read_json, remove, write_whole
from props.protocol import Payload

log = logging.getLogger(__name__)

FORMAT = 1
MOST_WAITING = 1000
PER_FILE = 12
# The lines that wait in memory while the flash cannot be written.
MOST_UNWRITTEN = 24
# A report gains `shown` within a second, so it is in one of the latest files.
FILES_IN_MIND = 4


class FlashOutbox:
    def __init__(self, folder: str) -> None:
        self.state: Payload = {}
        self.damaged = False
        self._folder = folder
        self._kept: Payload | None = None
        self._waiting = 0
        # The file that is being sent with its reports, and the file that is being filled.
        self._head = self._tail = self._in_tail = 0
        self._reports: list[Payload] = []
        # The first `seq` in each of this boot's latest files, with the file's number.
        self._firsts: list[tuple[int, int]] = []
        self._last_seq = 0
        self._done: Payload | None = None
        self._unwritten: list[tuple[int, bytes]] = []
        self._state_failed = False

    def open(self) -> None:
        self._read_state()
        try:
            make_folders(self._folder)
            numbers = sorted(int(name) for name in os.listdir(self._folder) if name.isdigit())
        except OSError:
            numbers, self._state_failed = [], True
        for number in numbers:
            self._waiting += len(self._read(number))
        if numbers:
            # A new file, so that no line is joined to one that was torn.
            self._head, self._tail = numbers[0], numbers[-1] + 1
        self._advance()
        if self.damaged:
            log.error("The outbox was emptied or damaged, so taps that waited in it may be lost.")
            self.remember(self.state)

    def __len__(self) -> int:
        return self._waiting

    @property
    def on_disk(self) -> bool:
        return not self._unwritten and not self._state_failed

    @property
    def is_full(self) -> bool:
        return self._waiting >= MOST_WAITING or len(self._unwritten) >= MOST_UNWRITTEN

    @property
    def oldest(self) -> Payload | None:
        return self._reports[0] if self._reports else None

    def put(self, report: Payload) -> None:
        """Add a report of this boot, or replace the one with its `seq`, which keeps its turn."""
        if report["seq"] > self._last_seq:
            self._add_newest(report["seq"])
        numbers = [number for first, number in self._firsts if first <= report["seq"]]
        if numbers and numbers[-1] >= self._head:
            self._append(numbers[-1], report)
            if numbers[-1] == self._head:
                _replace_or_add(self._reports, report)

    def settle(self, report: Payload) -> None:
        """Drop the oldest report."""
        self._reports.pop(0)
        self._waiting -= 1
        self._done = {"done": [report["boot"], report["seq"]]}
        if not self._reports:
            if self._head == self._tail:
                self._tail, self._in_tail = self._tail + 1, 0
            self._drop_head()
            self._advance()

    def secure(self, report: Payload) -> None:
        """Do nothing, since `put` has already written the report to flash."""

    def remember(self, state: Payload) -> None:
        self.state = state
        kept = {"outbox": FORMAT, "state": state, "damaged": self.damaged}
        if kept == self._kept:
            return
        try:
            make_folders(self._folder)
            write_whole(f"{self._folder}/state.json", json.dumps(kept).encode())
            self._kept, self._state_failed = kept, False
        except OSError:
            self._state_failed = True

    def tidy(self) -> None:
        """Write what could not be written, and how far the hub has answered. Call this now and then."""
        if self._state_failed:
            self.remember(self.state)
        self._flush()
        # If a power cut loses this, reports are sent again and the hub knows them. So spare the flash.
        if self._done and not self._unwritten:
            self._append(self._head, self._done)
            self._done = None

    def _add_newest(self, seq: int) -> None:
        if self._in_tail == PER_FILE:
            self._tail, self._in_tail = self._tail + 1, 0
        if not self._in_tail:
            self._firsts = self._firsts[1 - FILES_IN_MIND :] + [(seq, self._tail)]
        self._in_tail += 1
        self._waiting += 1
        self._last_seq = seq

    def _advance(self) -> None:
        """Load the first file that holds a report."""
        while self._head < self._tail or self._in_tail:
            self._reports = self._read(self._head)
            if self._reports:
                return
            if self._head == self._tail:
                self._tail, self._in_tail = self._tail + 1, 0
            self._drop_head()
        self._waiting = 0

    def _drop_head(self) -> None:
        try:
            remove(self._path(self._head))
        except OSError as error:
            log.warning("Reports that were answered stay in flash (%s), and will be sent again.", error)
        self._unwritten = [each for each in self._unwritten if each[0] != self._head]
        self._head, self._done = self._head + 1, None

    def _read_state(self) -> None:
        path = f"{self._folder}/state.json"
        if exists(path):
            try:
                self._kept = read_json(path)
                self.state, self.damaged = dict(self._kept["state"]), self._kept["damaged"] is True
            except (OSError, KeyError, TypeError, ValueError):
                self.damaged = True

    def _read(self, number: int) -> list[Payload]:
        reports: list[Payload] = []
        torn = False
        for index, line in enumerate(self._lines(number)):
            record = _record(line)
            # A file is born with its first line whole, and a power cut tears only the last.
            self.damaged = self.damaged or torn or (record is None and index == 0)
            torn = record is None
            if record and "done" in record:
                keys = [[report["boot"], report["seq"]] for report in reports]
                reports = reports[keys.index(record["done"]) + 1 :] if record["done"] in keys else reports
            elif record:
                _replace_or_add(reports, record)
        return reports

    def _lines(self, number: int) -> Iterator[bytes]:
        if exists(self._path(number)):
            try:
                with open(self._path(number), "rb") as file:
                    yield file.readline()
                    yield from file
            except OSError:
                self.damaged = True
        yield from (line for its_number, line in self._unwritten if its_number == number)

    def _append(self, number: int, record: Payload) -> None:
        self._unwritten.append((number, json.dumps(record, separators=(",", ":")).encode() + b"\n"))
        # After a failure, only `tidy` tries again: a full flash is slow to say so.
        if len(self._unwritten) == 1 and (error := self._flush()):
            log.error("The flash cannot be written (%s). A power cut would lose the taps that wait.", error)

    def _flush(self) -> OSError | None:
        while self._unwritten:
            number, line = self._unwritten[0]
            try:
                if exists(self._path(number)):
                    with open(self._path(number), "ab") as file:
                        file.write(line)
                else:
                    write_whole(self._path(number), line)
            except OSError as error:
                return error
            self._unwritten.pop(0)
        return None

    def _path(self, number: int) -> str:
        return f"{self._folder}/{number}"


def _record(line: bytes) -> Payload | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    if not isinstance(record, dict) or not line.endswith(b"\n"):
        return None
    return record if "done" in record or ("boot" in record and "seq" in record and "type" in record) else None


def _replace_or_add(reports: list[Payload], report: Payload) -> None:
    for index, known in enumerate(reports):
        if known["seq"] == report["seq"]:
            reports[index] = report
            return
    reports.append(report)
