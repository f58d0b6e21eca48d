"""Puts bundles on disk."""

import hashlib
from pathlib import Path

from hub.app.provision.bundles import Files, wiring_in
from hub.app.provision.carry import GAME_FILE
from hub.storage.atomic_files import write_whole
from props.errors import PfahlerError
from props.text import read_text

CHECKSUMS = "SHA256SUMS"
# People may edit these between provisioning and installing.
SETTINGS = ("node.toml", GAME_FILE, "hub.env")
LONGEST_SETTINGS = 1 << 16
LEFT_BY_AN_EARLIER_RUN = ("pfahler-*.whl", "ca.pem", "pfahler.nmconnection")


def write_files(folder: Path, contents: Files) -> None:
    """Write files that only their owner can read, since they hold passwords."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, content, mode=0o700 if name == "install.sh" else 0o600)


def write_bundle(folder: Path, bundle: Files) -> None:
    write_files(folder, {CHECKSUMS: checksums(bundle), **bundle})
    for pattern in LEFT_BY_AN_EARLIER_RUN:
        for path in folder.glob(pattern):
            if path.name not in bundle:
                path.unlink()


def checksums(bundle: Files) -> bytes:
    """Return the files' checksums, by which the installer notices a copy that was cut short."""
    sums = "".join(
        f"{hashlib.sha256(content).hexdigest()}  {name}\n"
        for name, content in bundle.items()
        if name not in SETTINGS
    )
    return sums.encode()


def refuse_unless_ours(folder: Path) -> None:
    if folder.is_dir() and any(folder.iterdir()) and not (folder / CHECKSUMS).exists():
        raise PfahlerError(
            f"{folder} holds files, and is no bundle. Move it away, or name another place with --out."
        )


def earlier_wiring(folder: Path) -> str | None:
    settings = folder / "node.toml"
    return wiring_in(read_text(settings, LONGEST_SETTINGS)) if settings.exists() else None
