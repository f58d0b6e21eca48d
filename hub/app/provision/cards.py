"""Makes a freshly imaged Raspberry Pi OS card a node, by writing on its boot partition.

The first boot installs the bundle, with no internet, and then removes it from that partition.
"""

import io
import os
import shutil
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from hub.app.provision import bundles
from hub.app.provision.folder import CHECKSUMS, checksums
from hub.app.provision.hardware import Hardware
from hub.app.provision.site import Site
from hub.storage.secret_store import SecretStore
from props.errors import InvalidInputError, PfahlerError
from props.text import read_text

FOLDER = "pfahler"
# gpiozero, lgpio and spidev come with the system.
CARRIED = ("click", "ifaddr", "paho-mqtt", "zeroconf")
RUN = f"systemd.run=/boot/firmware/{FOLDER}/first-boot.sh"
AFTER_RUN = (
    "systemd.run_success_action=reboot",
    "systemd.run_failure_action=reboot",
    "systemd.unit=kernel-command-line.target",
)
COUNTRY = "cfg80211.ieee80211_regdom="
LONGEST_COMMAND_LINE = 10_000


def set_up_card(card: Path, node: str, site: Site, hardware: Hardware, secret_store: SecretStore) -> None:
    """Write the node onto `card`, a boot partition. Raises PfahlerError before changing how it boots."""
    words = _command_line(card)
    if site.wifi is None:
        raise InvalidInputError("A node needs the game's Wi-Fi. Give its name and its password.")
    if site.wifi.country:
        words = [word for word in words if not word.startswith(COUNTRY)]
        # Imager's own script cuts the line off at the first systemd.run, so this goes before that.
        words.insert(0, COUNTRY + site.wifi.country)
    elif not any(word.startswith(COUNTRY) for word in words):
        raise InvalidInputError("A Pi keeps its Wi-Fi off until it knows its country. Give that, such as US.")
    folder = card / FOLDER
    if folder.exists() and any(folder.iterdir()) and not (folder / CHECKSUMS).exists():
        raise PfahlerError(f"{folder} holds files, and is no bundle. Move it away.")
    bundle = bundles.node_bundle(node, secret_store, site, bundles.wiring_for(hardware))
    bundle |= {"first-boot.sh": bundles.shipped("first-boot.sh").encode(), "libraries.zip": _libraries()}
    words = [word for word in words if word not in (RUN, *AFTER_RUN)] + [RUN, *AFTER_RUN]
    try:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        for name, content in {CHECKSUMS: checksums(bundle), **bundle}.items():
            _write(folder / name, content)
        _write(card / "cmdline.new", f"{' '.join(words)}\n".encode())
        (card / "cmdline.new").replace(card / "cmdline.txt")
    except OSError as error:
        raise PfahlerError(f"{card} cannot be written ({error.strerror}). Check the card's lock.") from None


def _command_line(card: Path) -> list[str]:
    if not ((card / "cmdline.txt").is_file() and (card / "config.txt").is_file()):
        raise InvalidInputError(
            f"{card} is not the boot partition of a Raspberry Pi OS card. Write the card with Raspberry Pi "
            "Imager, put it in again, and name the drive `bootfs`."
        )
    return read_text(card / "cmdline.txt", LONGEST_COMMAND_LINE).split()


def _libraries() -> bytes:
    """Return the node's libraries as they are installed here.

    Their Python files alone run on any processor.
    """
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for package in map(distribution, CARRIED):
            for file in sorted(package.files or ()):
                is_about = file.parts[0].endswith(".dist-info") and file.name not in ("RECORD", "WHEEL")
                if file.parts[0] != ".." and (is_about or file.suffix == ".py"):
                    packed.writestr(zipfile.ZipInfo(str(file)), file.read_binary(), zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def _write(path: Path, content: bytes) -> None:
    # People pull a card as soon as they are told that it is ready.
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
