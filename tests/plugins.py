"""Games that are not Pfahler's own, installed for one test."""

import os
import subprocess
import sys
from contextlib import contextmanager

from props.gamefile import codes, registry
from tests.parts import PFAHLER, ROOT

EXAMPLE = ROOT / "docs" / "examples" / "beacons"


def register(folder, **games):
    """Leave in a folder what pip leaves for a package that brings these games."""
    info = folder / "some_games-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: some-games\nVersion: 1\n")
    points = "".join(f"{name} = {target}\n" for name, target in games.items())
    (info / "entry_points.txt").write_text(f"[pfahler.games]\n{points}")


def _forget():
    for cached in (registry._entry_points, registry.load, codes.codes):
        cached.cache_clear()


@contextmanager
def on_the_path(*folders):
    """The games in these folders are installed, as far as this process knows."""
    before = list(sys.path)
    sys.path[:0] = map(str, folders)
    _forget()
    try:
        yield
    finally:
        sys.path[:] = before
        for name, module in list(sys.modules.items()):
            if any(str(folder) in (getattr(module, "__file__", None) or "") for folder in folders):
                del sys.modules[name]
        _forget()


def pfahler(site, *arguments, cwd=None):
    """Run the real command, with the games in the folder `site` installed."""
    env = {**os.environ, "PYTHONPATH": str(site)}
    return subprocess.run([*PFAHLER, *map(str, arguments)], cwd=cwd, env=env, capture_output=True, text=True)
