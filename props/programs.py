"""A node's program as the hub sends it in an update: its files, its version and its signature."""

import hashlib
import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

LINUX = "linux"
LINUX_PACKAGES = ("firmware", "nodes", "props")


@dataclass(frozen=True)
class NodeProgram:
    files: Mapping[str, bytes]

    @cached_property
    def packed(self) -> bytes:
        """For each file, a line with its path and size, and then its content."""
        return b"".join(
            f"{path} {len(content)}\n".encode() + content for path, content in sorted(self.files.items())
        )

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.packed).hexdigest()

    @cached_property
    def version(self) -> str:
        """The release, and the start of the checksum: any change to a file is another version."""
        from importlib.metadata import version

        return f"{version('pfahler')}-{self.sha256[:8]}"

    def signature(self, update_key: str) -> str:
        signed = f"{self.version} {len(self.packed)} {self.sha256}"
        return hmac.new(update_key.encode(), signed.encode(), "sha256").hexdigest()


@cache
def linux_program() -> NodeProgram:
    """Return what a Pi runs, from the files that are running here."""
    return NodeProgram(
        {
            # As text, so that a checkout with CRLF line ends has the same version.
            f"{package}/{file.name}": file.read_text(encoding="utf-8").encode()
            for package in LINUX_PACKAGES
            for file in files(package).iterdir()
            if file.name.endswith(".py")
        }
    )
