"""What a disk holds for certain, and what it may hold after a power cut.

The programs write real files, which stand for the page cache. A file's content is certain once the file
is synced, and a name once its folder is. Of all else, a power cut keeps any part, sector by sector.
"""

import ctypes
import errno
import os
import re
import shutil
from pathlib import Path
from random import Random

SECTOR = 512
SYNC, WRITE = 0, 1
FOLDER = "folder"


class Disks:
    """Hands each sync and write of this process to the disk that it is for. Needs syncs.c preloaded."""

    def __init__(self, world):
        self._world = world
        self.disks = []
        self.failure = None
        """An exception in the hook, which cannot pass through C."""
        self._hook = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_int)(self._on_call)

    def __enter__(self):
        ctypes.CDLL(None).set_disk_hook(self._hook)
        return self

    def __exit__(self, *_):
        ctypes.CDLL(None).set_disk_hook(None)
        for disk in self.disks:
            disk.close()

    def add(self, root):
        root.mkdir()
        self.disks.append(disk := Disk(self._world, root))
        return disk

    def _on_call(self, kind, descriptor):
        try:
            if kind == WRITE and not any(disk.is_faulty for disk in self.disks):
                return 0
            path = os.readlink(f"/proc/self/fd/{descriptor}")  # noqa: PTH115
            disk = next((disk for disk in self.disks if f"{path}/".startswith(f"{disk.root}/")), None)
            return disk.on_call(kind, descriptor, Path(path)) if disk else 0
        except BaseException as error:
            self.failure = error
            return 0


class Disk:
    def __init__(self, world, root):
        self._world, self.root = world, root
        self.before_sync = lambda: None
        self.full_until = self.failing_until = 0.0
        self.syncs_folders = True
        self._names = {}
        """For each folder, what its names certainly stand for: an inode, or FOLDER."""
        self._contents = {}
        # Holding each file open keeps its content readable, and its inode unused, once it is deleted.
        self._descriptors = {}

    @property
    def is_faulty(self):
        return self._world.now < max(self.full_until, self.failing_until)

    def on_call(self, kind, descriptor, path):
        """The errno with which this sync or write is to fail, or 0."""
        if kind == SYNC:
            self.before_sync()
        if (error := self._error_for(kind)) or kind == WRITE:
            return error
        if path.is_dir():
            if self.syncs_folders:
                self._names[path] = self._listing(path)
        else:
            inode = self._hold(Path(f"/proc/self/fd/{descriptor}"))
            self._contents[inode] = self._read(inode)
        return 0

    def after_a_power_cut(self, seed):
        """One way in which the disk could now be left, as contents by relative path. None is a folder."""
        image, folders = {}, [self.root]
        while folders:
            folder = folders.pop()
            certain, cached = self._names.get(folder, {}), self._listing(folder)
            for name in {*certain, *cached}:
                path = (folder / name).relative_to(self.root)
                # A draft's name is random, and must not change what a seed does.
                dice = Random(f"{seed} {re.sub('[0-9a-f]{12}', '', str(path))}")
                if (kept := dice.choice([certain, cached]).get(name)) == FOLDER:
                    image[path] = None
                    folders.append(folder / name)
                elif kept is not None:
                    image[path] = _mixed(self._contents.get(kept, b""), self._read(kept), dice)
        return image

    def become(self, image):
        """Hold this image, all of it for certain."""
        self.close()
        faults, self.full_until, self.failing_until = (self.full_until, self.failing_until), 0.0, 0.0
        lay_out(image, self.root)
        self.full_until, self.failing_until = faults
        folders = [self.root, *(self.root / path for path, content in image.items() if content is None)]
        self._names = {folder: self._listing(folder) for folder in folders}
        self._contents = {inode: self._read(inode) for inode in self._descriptors}

    def close(self):
        for descriptor in self._descriptors.values():
            os.close(descriptor)
        self._descriptors = {}

    def _error_for(self, kind):
        now, dice = self._world.now, self._world.dice
        if now < self.full_until and kind == WRITE:
            return errno.ENOSPC
        return errno.EIO if now < self.failing_until and dice.random() < 0.3 else 0

    def _listing(self, folder):
        entries = folder.iterdir() if folder.is_dir() else ()
        return {path.name: FOLDER if path.is_dir() else self._hold(path) for path in entries}

    def _hold(self, path):
        if (inode := path.stat().st_ino) not in self._descriptors:
            self._descriptors[inode] = os.open(path, os.O_RDONLY)
        return inode

    def _read(self, inode):
        descriptor = self._descriptors[inode]
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0)


def lay_out(image, root):
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir()
    for path, content in sorted(image.items()):
        (root / path).mkdir() if content is None else (root / path).write_bytes(content)


def _mixed(certain, cached, dice):
    """What was not synced is dropped, kept, torn off at some sector, or kept in scattered sectors."""
    way = dice.choice(["dropped", "kept", "torn", "scattered"])
    if certain == cached or way in ("dropped", "kept"):
        return cached if way == "kept" else certain
    size = len(dice.choice([certain, cached, cached]))
    old, new = (content[:size].ljust(size, b"\0") for content in (certain, cached + certain[len(cached) :]))
    sectors = [slice(start, start + SECTOR) for start in range(0, size, SECTOR)]
    changed = [sector for sector in sectors if old[sector] != new[sector]]
    share, result = dice.random(), bytearray(old)
    for number, sector in enumerate(changed):
        if (number / len(changed) if way == "torn" else Random(f"{share} {sector}").random()) < share:
            result[sector] = new[sector]
    return bytes(result)
