"""Finding an installed Mosquitto and its plug-ins, and saying how to get it."""

import os
import shutil
import sys
from pathlib import Path

# Debian and Homebrew put it where an ordinary user's PATH does not look.
UNIX_PLACES = (
    "/usr/sbin",
    "/usr/local/sbin",
    "/opt/homebrew/sbin",
    "/opt/local/sbin",
    "/home/linuxbrew/.linuxbrew/sbin",
)
ADVICE = {
    "win32": "Install Mosquitto from mosquitto.org/download, and leave out its service.",
    "darwin": "Install Mosquitto: `brew install mosquitto`.",
}


def how_to_install() -> str:
    return ADVICE.get(sys.platform, "Install Mosquitto: `sudo apt install mosquitto`.")


def find_mosquitto() -> str | None:
    """Return its path: on the PATH, or where conda, a package manager or its installer puts it."""
    environments = filter(None, (os.environ.get("CONDA_PREFIX"), sys.prefix))
    conda = [
        Path(root, folder) for root in environments for folder in ("sbin", "Library/sbin", "Library/bin")
    ]
    programs = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)")))
    windows = [os.environ.get("MOSQUITTO_DIR"), *(Path(folder, "mosquitto") for folder in programs)]
    places = [*os.get_exec_path(), *conda, *filter(None, windows), *UNIX_PLACES]
    found = shutil.which("mosquitto", path=os.pathsep.join(map(str, places)))
    return found and str(Path(found).absolute())


def login_settings(program: str) -> str:
    """Return the lines that make it read `passwords` and `rights`.

    Mosquitto 2.1 moved both jobs into plug-ins, and 3.0 is to drop the older options.
    """
    passwords, rights = (_plugin(Path(program).resolve(), name) for name in ("password_file", "acl_file"))
    if not (passwords and rights):
        return "password_file passwords\nacl_file rights"
    return (
        f"global_plugin {passwords}\nplugin_opt_password_file passwords\n"
        f"global_plugin {rights}\nplugin_opt_acl_file rights"
    )


def _plugin(program: Path, name: str) -> Path | None:
    root = program.parent.parent
    folders = [program.parent, root / "lib", root / "lib64", *root.glob("lib/*-linux-*")]
    paths = (
        folder / within / f"mosquitto_{name}{suffix}"
        for folder in folders
        for within in ("", "mosquitto")
        for suffix in (".so", ".dll")
    )
    return next(filter(Path.is_file, paths), None)
