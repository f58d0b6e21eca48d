"""The secrets of a data directory: tokens, node passwords and the codes printed on props.

Each is made by whichever command first needs it, and is kept from round to round. `pfahler print` may
add codes while the hub runs, so writers take a lock and readers notice a changed file.
"""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock

from hub.storage.atomic_files import write_whole
from props.errors import PfahlerError

Kind = Literal["staff", "players", "nodes", "codes"]
Ring = dict[str, dict[str, str]]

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
        self._path = data / "secrets.json"
        self._read_at: tuple[int, int] | None = None
        self._ring: Ring = {}

    def secret(self, kind: Kind, name: str) -> str:
        return self.secrets(kind, [name])[name]

    def secrets(self, kind: Kind, names: Iterable[str]) -> dict[str, str]:
        """The secret of each name; those that have none get one."""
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
        """The name that has this secret, if any."""
        given = secret.encode(errors="replace")
        names = [
            name for name, kept in self.known(kind).items() if secrets.compare_digest(kept.encode(), given)
        ]
        return names[0] if names else None

    def put(self, kind: Kind, given: Mapping[str, str]) -> None:
        """Keep secrets that were made elsewhere, in place of any under the same names."""
        with self._changing(kind) as known:
            known.update(given)

    def revoke(self, kind: Kind, names: Iterable[str]) -> None:
        """Forget these secrets. The next that is asked for is a new one."""
        with self._changing(kind) as known:
            for name in names:
                known.pop(name, None)

    def _current(self) -> Ring:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return self._ring
        if (version := (status.st_ino, status.st_mtime_ns)) != self._read_at:
            self._ring, self._read_at = self._read(), version
        return self._ring

    def _read(self) -> Ring:
        try:
            stored = json.loads(self._path.read_bytes())
            if stored.get("format", FORMAT) > FORMAT:
                raise PfahlerError(f"{self._path} was written by a newer Pfahler. Upgrade Pfahler.")
            return {
                kind: {name: "" + text for name, text in stored.get(kind, {}).items()} for kind in _MAKERS
            }
        except (ValueError, AttributeError, TypeError, RecursionError):
            raise PfahlerError(
                f"{self._path} is damaged. Put back a copy of it. Or move it away, and then print the cards "
                "and provision the nodes again, because every code and password will be new."
            ) from None

    @contextmanager
    def _changing(self, kind: Kind) -> Iterator[dict[str, str]]:
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(self._path.with_suffix(".lock")):
            ring = self._read() if self._path.exists() else dict(self._ring)
            ring[kind] = dict(ring.get(kind, {}))
            yield ring[kind]
            write_whole(self._path, json.dumps({"format": FORMAT, **ring}, indent=1).encode())
            self._ring, self._read_at = ring, None
