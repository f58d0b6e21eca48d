"""The build hook that brings other people's libraries into the wheel, so that none is committed.

pyproject.toml pins each by its package URL and checksum, and says which of its files go where. An editable
install runs this too. It needs neither Node.js nor npm, and a download is cached for later builds.
"""

import tarfile
from pathlib import Path
from typing import Any

import pooch
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packageurl.contrib.purl2url import get_download_url


class FetchLibraries(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for library in self.config["libraries"]:
            download = pooch.retrieve(get_download_url(library["package"]), f"sha256:{library['sha256']}")
            with tarfile.open(download) as archive:
                for member, destination in library["files"].items():
                    content = archive.extractfile(member)
                    assert content, f"{member} is not a file of {library['package']}"
                    path = Path(self.root, destination)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content.read())
                    build_data["artifacts"].append(destination)
