"""What is plugged into this computer: boards, a Pico that waits for MicroPython, and freshly imaged cards."""

import os
import string
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

# The USB vendors of a Pico, and of an ESP32 or the serial chips beside one.
VENDORS = {0x2E8A: "Pico", 0x303A: "ESP32", 0x10C4: "ESP32", 0x1A86: "ESP32", 0x0403: "ESP32"}
MOUNTS = ("Volumes/*", "media/*", "media/*/*", "run/media/*/*", "mnt/*")
IMAGES = ("RPI_PICO_W-*.uf2", "RPI_PICO2_W-*.uf2", "ESP32_GENERIC-*.bin")


@dataclass(frozen=True)
class Devices:
    """Finds what is plugged in, anew at each call. `root` is where drives are mounted."""

    root: Path = Path("/")
    downloads: Path = field(default_factory=lambda: Path.home() / "Downloads")

    def ports(self) -> dict[str, str]:
        """Return the serial ports that may be boards, each with the kind that its USB chip suggests."""
        from serial.tools.list_ports import comports

        return {port.device: VENDORS[port.vid] for port in sorted(comports()) if port.vid in VENDORS}

    def waiting_picos(self) -> list[Path]:
        """Return the drives of Picos that have no program, or that were plugged in with BOOTSEL held."""
        return list(self._drives_with("INFO_UF2.TXT"))

    def cards(self) -> list[Path]:
        """Return the boot partitions of Raspberry Pi OS cards."""
        return list(self._drives_with("cmdline.txt"))

    def images(self) -> list[Path]:
        """Return the MicroPython images that were downloaded, the newest of each kind first."""
        return [path for pattern in IMAGES for path in sorted(self.downloads.glob(pattern), reverse=True)]

    def _drives_with(self, name: str) -> Iterator[Path]:
        drives = [Path(f"{letter}:/") for letter in string.ascii_uppercase[2:]] if os.name == "nt" else []
        for pattern in MOUNTS:
            with suppress(OSError):
                drives += sorted(self.root.glob(pattern))
        return (drive for drive in drives if os.path.isfile(drive / name))  # noqa: PTH113
