"""The board's outbox under MicroPython, on the real littlefs over a flash chip in memory."""

from tests.firmware.micro.interpreter import run_with

FLASH = """
import os, vfs

class Flash:
    '''Writes after `cut_at` are lost, and that one is torn.'''
    def __init__(self, blocks):
        self.data = bytearray(b"\\xff" * (4096 * blocks))
        self.erased = [0] * blocks
        self.writes, self.cut_at = 0, None

    def is_dead(self):
        return self.cut_at is not None and self.writes > self.cut_at

    def change(self, at, content):
        if self.writes == self.cut_at:
            content = content[: len(content) // 2]
        if not self.is_dead():
            self.data[at : at + len(content)] = content
        self.writes += 1
        return -5 if self.is_dead() else 0

    def readblocks(self, block, buffer, offset=0):
        at = block * 4096 + offset
        buffer[:] = memoryview(self.data)[at : at + len(buffer)]

    def writeblocks(self, block, buffer, offset=0):
        return self.change(block * 4096 + offset, bytes(buffer))

    def ioctl(self, operation, block):
        if operation == 6:
            self.erased[block] += 1
            return self.change(block * 4096, b"\\xff" * 4096)
        return {4: len(self.erased), 5: 4096}.get(operation, 0)

def formatted(blocks=24):
    flash = Flash(blocks)
    vfs.VfsLfs2.mkfs(flash, progsize=256)
    return flash

def boot(flash):
    try:
        vfs.umount("/flash")
    except OSError:
        pass
    vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/flash")
    outbox = FlashOutbox("/flash/outbox")
    outbox.open()
    return outbox

def tap(seq, boot="b"):
    return {"boot": boot, "seq": seq, "type": "tap", "uid": "04A23B1A6F6180", "side": "near", "at_ms": seq}

def drain(outbox):
    found = []
    while len(outbox):
        found.append(outbox.oldest)
        outbox.settle(outbox.oldest)
    assert outbox.oldest is None
    return found
"""


def on_littlefs(script, tmp_path):
    return run_with("firmware.micro.outbox", FLASH + script, tmp_path)


def test_a_power_cut_at_any_write_loses_no_report_that_was_stored(tmp_path):
    cuts = on_littlefs(
        """
for cut in range(1000):
    flash = formatted()
    flash.writes, flash.cut_at = 0, cut
    outbox, stored, answered = boot(flash), [], 0
    outbox.remember({"game": "g1"})
    for seq in range(1, 28):
        outbox.put(tap(seq))
        if flash.is_dead():
            break
        stored.append(seq)
        if seq % 2:
            outbox.put(tap(seq) | {"shown": "saved"})
        if seq in (1, 8, 26):
            for _ in range(min(14, len(outbox) - seq // 8)):
                answered = outbox.oldest["seq"]
                outbox.settle(outbox.oldest)
            outbox.tidy()
    if not flash.is_dead():
        break
    flash.cut_at = None
    outbox = boot(flash)
    outbox.put(tap(1, "next"))
    assert not outbox.damaged and outbox.on_disk and outbox.state in ({}, {"game": "g1"}), cut
    found = drain(outbox)
    assert found.pop()["boot"] == "next"
    seqs = [each["seq"] for each in found]
    assert seqs == sorted(set(seqs)) and all(seq in seqs for seq in stored if seq > answered), (cut, seqs)
    assert len(boot(flash)) == 0
print(cut)
""",
        tmp_path,
    )
    assert 100 < int(cuts) < 999


def test_the_wear_is_spread_over_the_flash(tmp_path):
    erased = on_littlefs(
        """
flash = formatted(64)
outbox = boot(flash)
for seq in range(1, 3001):
    outbox.put(tap(seq))
    if seq % 100 < 50:
        drain(outbox)
print(*flash.erased)
""",
        tmp_path,
    )
    counts = [int(count) for count in erased.split()]
    assert sum(counts) < 3000
    assert max(counts) < 3000 / 15
    assert min(counts[2:]) > 0


def test_a_thousand_reports_wait_in_little_memory_and_keep_what_they_showed(tmp_path):
    held = on_littlefs(
        """
import gc
flash = formatted(120)
outbox = boot(flash)
gc.collect()
before, seq = gc.mem_alloc(), 0
while not outbox.is_full:
    seq += 1
    outbox.put(tap(seq))
    if seq > 3:
        outbox.put(tap(seq - 3) | {"shown": "saved"})
gc.collect()
print(gc.mem_alloc() - before)
assert outbox.on_disk
found = drain(boot(flash))
assert [(each["seq"], "shown" in each) for each in found] == [(n, n < 998) for n in range(1, 1001)]
""",
        tmp_path,
    )
    assert int(held) < 10_000


def test_a_full_flash_is_a_fault_and_loses_nothing(tmp_path):
    said = on_littlefs(
        """
flash = formatted(8)
outbox, seq = boot(flash), 0
while not outbox.is_full:
    seq += 1
    outbox.put(tap(seq))
print(outbox.on_disk, seq < 100)
sent = []
while not outbox.on_disk:
    sent.append(outbox.oldest["seq"])
    outbox.settle(outbox.oldest)
    outbox.tidy()
print(sent + [each["seq"] for each in drain(boot(flash))] == list(range(1, seq + 1)))
""",
        tmp_path,
    )
    assert said.split() == ["False", "True", "True"]


def test_a_file_that_was_emptied_or_garbled_is_told_of_until_that_is_cleared(tmp_path):
    said = on_littlefs(
        """
for name, content in (("0", b""), ("0", b"###\\n"), ("state.json", b"")):
    flash = formatted()
    outbox = boot(flash)
    for seq in range(1, 14):
        outbox.put(tap(seq))
    with open("/flash/outbox/" + name, "wb") as file:
        file.write(content)
    print(len(drain(boot(flash))), (outbox := boot(flash)).damaged)
    outbox.damaged = False
    outbox.remember({})
    assert not boot(flash).damaged
""",
        tmp_path,
    )
    assert said.splitlines() == ["1 True", "1 True", "13 True"]
