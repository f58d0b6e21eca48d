"""This very program as a wheel, made from the files that are running, with no build tool and no network."""

import hashlib
import io
import re
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from importlib.resources.abc import Traversable

PACKAGES = ("deploy", "firmware", "hub", "nodes", "props")
WHEEL = b"Wheel-Version: 1.0\nGenerator: pfahler provision\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@cache
def build_wheel() -> tuple[str, bytes]:
    """Return a wheel's file name and content. The same files always give the same bytes."""
    installed = distribution("pfahler")
    stem = f"pfahler-{installed.version}"
    contents = dict(entry for package in PACKAGES for entry in _walk(files(package), package))
    for name in "METADATA", "entry_points.txt":
        contents[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    contents[f"{stem}.dist-info/WHEEL"] = WHEEL

    record = f"{stem}.dist-info/RECORD"
    rows = [f'"{path}",sha256={_digest(content)},{len(content)}\n' for path, content in contents.items()]
    contents[record] = "".join([*rows, f"{record},,\n"]).encode()

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        for path, content in contents.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", archive.getvalue()


def requirements() -> dict[str, str]:
    """Return what the program depends on, extras included, as pip takes it: {"click": "click>=8.1", …}."""
    wanted = (line.partition(";")[0].strip() for line in distribution("pfahler").requires or ())
    return {re.split(r"[^\w.-]", line)[0].lower(): line for line in wanted}


def _walk(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if entry.is_dir():
            yield from _walk(entry, f"{path}/{entry.name}")
        else:
            yield f"{path}/{entry.name}", entry.read_bytes()


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
