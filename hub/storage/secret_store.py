"""The secrets of a data directory: tokens, node passwords and the codes printed on props.

Each is made by whichever command first needs it, and is kept from round to round. `pfahler print` may
add codes while the hub runs, so writers take a lock and readers notice a changed file. Each change is
written to a copy too, which takes the file's place if that is lost or damaged.
"""

import json
import logging
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock

from hub.storage.atomic_files import make_folder, move, write_whole
from props.errors import PfahlerError

Kind = Literal["staff", "players", "nodes", "codes"]
Ring = dict[str, dict[str, str]]

log = logging.getLogger("pfahler")

SECRETS, BACKUPS, SET_ASIDE = "secrets.json", "backups", "set-aside"
"""Names in the data directory."""
FORMAT = 1
# No 0, O, 1, I or L: a code is typed in the dark.
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH = 5


def _token() -> str:
    return secrets.token_hex(16)


def _code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


_MAKERS: dict[Kind, Callable[[], str]] = {"staff": _token, "players": _token, "nodes": _token, "codes": _code}


class SecretStore:
    """Secrets by kind and name.

    `staff` holds the tokens of `gm`, `host` and `screen`, and the broker's own passwords.
    `players` holds sign-in tokens, `nodes` broker passwords, and `codes` the short codes, which are
    named `section/id`, such as `props/key-gold`.
    """

    def __init__(self, data: Path) -> None:
        self.repaired: str | None = None
        """What to tell the organiser, once the copy has had to take the file's place."""
        self._path, self._copy = data / SECRETS, data / BACKUPS / SECRETS
        self._read_at: tuple[int, int] | None = None
        self._ring: Ring = {}
        self._names_by_digest: dict[Kind, tuple[dict[str, str], dict[bytes, str]]] = {}

    def secret(self, kind: Kind, name: str) -> str:
        return self.secrets(kind, [name])[name]

    def secrets(self, kind: Kind, names: Iterable[str]) -> dict[str, str]:
        """Return the secret of each name; those that have none get one."""
        names = list(names)
        known = self.known(kind)
        if any(name not in known for name in names):
            with self._changing(kind) as known:
                taken = set(known.values())
                for name in names:
                    while name not in known:
                        if (made := _MAKERS[kind]()) not in taken:
                            known[name] = made
                            taken.add(made)
        return {name: known[name] for name in names}

    def known(self, kind: Kind) -> dict[str, str]:
        return self._current().get(kind, {})

    def owner(self, kind: Kind, secret: str) -> str | None:
        """Return the name that has this secret, if any.

        It is found by its digest, so timing gives no hint.
        """
        known = self.known(kind)
        indexed, names = self._names_by_digest.get(kind, (None, {}))
        if indexed is not known:
            names = {_digest(kept): name for name, kept in reversed(known.items())}
            self._names_by_digest[kind] = known, names
        return names.get(_digest(secret))

    def put(self, kind: Kind, given: Mapping[str, str]) -> None:
        """Keep secrets that were made elsewhere, in place of any under the same names."""
        with self._changing(kind) as known:
            known.update(given)

    def revoke(self, kind: Kind, names: Iterable[str]) -> None:
        """Forget these secrets. The next that is asked for is a new one."""
        with self._changing(kind) as known:
            for name in names:
                known.pop(name, None)

    def back_up(self) -> None:
        """Make the copy equal to the file, or put it back if the file is lost. Raises OSError."""
        with self._locked():
            if (ring := self._load()) and _read(self._copy) != ring:
                _write(self._copy, ring)

    def _current(self) -> Ring:
        if (version := self._version()) != self._read_at or not self._ring:
            ring = _read(self._path)
            if ring is None and (version or self._copy.exists()):
                with self._locked():
                    ring = self._load()
            self._ring, self._read_at = ring or self._ring, version
        return self._ring

    def _version(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return None
        return (status.st_ino, status.st_mtime_ns)

    def _load(self) -> Ring:
        """Return the file's secrets, after putting the copy back if need be. Call it with the lock held."""
        if (ring := _read(self._path)) is not None:
            return ring
        is_there = self._path.exists()
        if (ring := _read(self._copy) or self._ring) == {}:
            if is_there or self._copy.exists():
                raise PfahlerError(
                    f"{self._path if is_there else self._copy} is damaged, and there is no sound copy. "
                    "Put one back. Or move the file away, and then print the cards and provision the nodes "
                    "again, because every code and password will be new."
                )
            return {}
        if is_there:
            make_folder(aside := self._path.parent / SET_ASIDE)
            move(self._path, aside / f"secrets-{secrets.token_hex(4)}.json")
        _write(self._path, ring)
        self.repaired = (
            f"{self._path} was {'damaged' if is_there else 'missing'}, and has been put back from its copy. "
            "Printed codes, sign-ins and node passwords still work. Check the disk."
        )
        log.warning("%s", self.repaired)
        return ring

    def _locked(self) -> BaseFileLock:
        make_folder(self._path.parent)
        return FileLock(self._path.with_suffix(".lock"))

    @contextmanager
    def _changing(self, kind: Kind) -> Iterator[dict[str, str]]:
        with self._locked():
            ring = dict(self._load())
            ring[kind] = dict(ring.get(kind, {}))
            yield ring[kind]
            # The copy comes first, so that it never lacks a secret that has been given out.
            _write(self._copy, ring)
            _write(self._path, ring)
            self._ring, self._read_at = ring, None


def _digest(secret: str) -> bytes:
    return sha256(secret.encode(errors="replace")).digest()


def _read(path: Path) -> Ring | None:
    """Return the secrets in a file, or None if it is missing or damaged."""
    try:
        stored = json.loads(path.read_bytes())
        if stored.get("format", FORMAT) > FORMAT:
            raise PfahlerError(f"{path} was written by a newer Pfahler. Upgrade Pfahler.")
        return {kind: {name: "" + text for name, text in stored.get(kind, {}).items()} for kind in _MAKERS}
    except (FileNotFoundError, ValueError, AttributeError, TypeError, RecursionError):
        return None


def _write(path: Path, ring: Ring) -> None:
    make_folder(path.parent)
    write_whole(path, json.dumps({"format": FORMAT, **ring}, indent=1).encode())
