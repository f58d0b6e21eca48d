"""Building syncs.c, which slows a process's syncs or hands them to a simulation. For Linux."""

import subprocess
from pathlib import Path

from tests.parts import need


def preloading(folder):
    """The environment that loads the library into a process."""
    library = folder / "syncs.so"
    source = Path(__file__).with_suffix(".c")
    subprocess.run([need("cc"), "-shared", "-fPIC", "-O2", "-o", library, source, "-ldl"], check=True)
    return {"LD_PRELOAD": str(library)}
