"""A small disk of the hub's own, which can be filled."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

INSIDE = "PFAHLER_DRILL_NAMESPACE"
UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def enter_own_namespace():
    """Start again where this process may mount a file system that nobody else sees."""
    if INSIDE in os.environ:
        return
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"]).returncode:
        sys.exit("The drill needs Linux with user namespaces, and unshare: sudo apt install util-linux")
    os.execvpe("unshare", [*UNSHARE, *sys.orig_argv], {**os.environ, INSIDE: "1"})


@contextmanager
def small_disk(folder):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "drill", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder):
    filler = folder / "filler"
    with filler.open("wb", buffering=0) as file:
        try:
            while file.write(bytes(65536)):
                pass
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    try:
        yield
    finally:
        filler.unlink()
