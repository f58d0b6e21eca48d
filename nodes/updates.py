# ruff: noqa: PTH123, PTH208
"""Takes a new program from the hub, piece by piece, and puts it up for its one try at the next start."""

import binascii
import hashlib
import logging
import os
from collections.abc import Callable

from firmware.files import make_folders, remove, sync
from firmware.slots import CHOICE, read_choice, write_choice
from props.errors import InvalidInputError
from props.protocol import Payload, decode

log = logging.getLogger(__name__)

# A new version that has not heard the hub by then is given up.
TRIAL_S = 120
BLOCK = 512
HMAC_BLOCK = 64


class Updater:
    """`folder` holds the versions, of which `version` is running. With no `key`, every update is refused.

    `busy` is called again and again during long work, to feed a watchdog.
    """

    def __init__(self, folder: str, version: str, key: str | None, busy: Callable[[], None]) -> None:
        self.wants_restart = False
        self._folder = folder
        self._version = version
        self._key = key
        self._busy = busy
        self._incoming = f"{folder}/incoming"
        self._started: float | None = None
        self._progress: Payload = {}
        choice = read_choice(folder)
        self._on_trial = choice.get("trial") == version
        if choice.get("tried") and not self._on_trial:
            log.error("The version %s did not start, so %s is back.", choice.get("trial"), version)
            self._progress = {"attempt": choice.get("attempt"), "problem": "did_not_start"}

    def health(self) -> Payload:
        """Return the fields of a status that tell the version, and how far an update has got."""
        health: Payload = {"version": self._version}
        if self._on_trial:
            health["on_trial"] = True
        if self._progress:
            health["update"] = self._progress
        return health

    def tick(self, hears_hub: bool, now: float) -> None:
        """Keep a version on trial once it has heard the hub, and give it up if it does not."""
        if not self._on_trial:
            return
        if self._started is None:
            self._started = now
        if hears_hub:
            try:
                write_choice(self._folder, {"current": self._version})
            except OSError as error:
                log.error("The new version runs, but will not after a restart: %s.", error)
            self._on_trial = False
        elif now - self._started > TRIAL_S:
            self.wants_restart = True

    def hear(self, payload: bytes) -> bool:
        """Take a message from the topic `update`. True if the hub is to be sent a status now."""
        try:
            piece = decode(payload)
            attempt, at = str(piece["attempt"])[:64], piece["at"]
            signed = f"{piece['version']} {piece['size']} {piece['sha256']}"
            data = binascii.a2b_base64(piece["data"])
        except (InvalidInputError, KeyError, TypeError, ValueError):
            log.warning("Ignored an update that cannot be read.")
            return False
        is_new = attempt != self._progress.get("attempt")
        if self._on_trial or self.wants_restart or at != (0 if is_new else self._progress.get("at")):
            return False
        self._progress = {"attempt": attempt, "at": at + len(data)}
        if not self._key or piece.get("signature") != _hmac(self._key, signed):
            problem: str | None = "unsigned"
        else:
            try:
                problem = self._store(piece, data, is_new)
            except OSError:
                problem = "no_room"
        if problem:
            log.error("The update is refused: %s.", problem)
            self._progress = {"attempt": attempt, "problem": problem}
        return True

    def _store(self, piece: Payload, data: bytes, is_first: bool) -> str | None:
        if piece["version"] == self._version:
            return "same_version"
        if is_first:
            self._make_room()
        with open(self._incoming, "ab") as file:
            file.write(data)
        if self._progress["at"] < piece["size"]:
            return None
        if self._checksum() != piece["sha256"]:
            remove(self._incoming)
            return "damaged"
        self._unpack(f"{self._folder}/{piece['version']}")
        remove(self._incoming)
        trial = {"trial": piece["version"], "attempt": self._progress["attempt"]}
        write_choice(self._folder, read_choice(self._folder) | trial)
        self.wants_restart = True
        return None

    def _make_room(self) -> None:
        make_folders(self._folder)
        current = read_choice(self._folder).get("current")
        write_choice(self._folder, {"current": current})
        for name in os.listdir(self._folder):
            if name not in (CHOICE, current, self._version):
                remove(f"{self._folder}/{name}")
                self._busy()

    def _checksum(self) -> str:
        """Return the SHA-256 of the file as it was stored, since flash can fail too."""
        digest = hashlib.sha256()
        with open(self._incoming, "rb") as file:
            while block := file.read(BLOCK):
                digest.update(block)
        return digest.digest().hex()

    def _unpack(self, folder: str) -> None:
        with open(self._incoming, "rb") as packed:
            while heading := packed.readline():
                name, size = heading.decode().split()
                path, left = f"{folder}/{name}", int(size)
                make_folders(path[: path.rfind("/")])
                with open(path, "wb") as file:
                    while left and (block := packed.read(min(left, BLOCK))):
                        left -= file.write(block)
                    sync(file)
                self._busy()


def _hmac(key: str, text: str) -> str:
    """HMAC-SHA256, for which MicroPython has no module."""
    padded = key.encode()
    if len(padded) > HMAC_BLOCK:
        padded = hashlib.sha256(padded).digest()
    padded += bytes(HMAC_BLOCK - len(padded))
    inner = hashlib.sha256(bytes(byte ^ 0x36 for byte in padded) + text.encode()).digest()
    return hashlib.sha256(bytes(byte ^ 0x5C for byte in padded) + inner).digest().hex()
