"""The whole UID of each tag in the field, by the anticollision of ISO 14443-3."""

from firmware import iso14443 as iso
from firmware.chip import Chip

MOST_TAGS = 4


class Inventory:
    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._crowded = False

    def take(self) -> list[bytes]:
        self._crowded = False
        # WUPA also wakes the tag that the last poll halted, so a resting tag answers every time.
        first = self._read_one(iso.WUPA)
        found = [first] if first else []
        if self._crowded:
            # The tags that lost fell back to HALT, where only WUPA reaches them, and the winner too.
            # With all of them reset, each REQA is answered only by those not yet read.
            self._chip.reset_tags()
            for _ in range(MOST_TAGS):
                if (uid := self._read_one(iso.REQA)) is None:
                    break
                if uid not in found:
                    found.append(uid)
        return found

    def _read_one(self, request: int) -> bytes | None:
        if self._chip.exchange(bytes([request]), iso.SHORT_FRAME_BITS) is None:
            return None
        uid = b""
        for level in iso.CASCADE_LEVELS:
            part = self._single_out(level)
            sak = None if part is None else self._select(level, part)
            if part is None or sak is None:
                return None
            if not sak & iso.SAK_UID_GOES_ON:
                self._chip.exchange(iso.with_crc(iso.HLTA))
                return uid + part[:4]
            uid += part[1:4]
        return None

    def _single_out(self, level: int) -> bytes | None:
        """Return one tag's five bytes at this level. Only the tags that begin with the known bits answer."""
        known = value = 0
        while known < 32:
            whole, spare = divmod(known, 8)
            start = value.to_bytes(4, "little")[: whole + (1 if spare else 0)]
            answer = self._chip.exchange(bytes([level, (2 + whole) << 4 | spare]) + start, spare, spare)
            if answer is None:
                return None
            value |= (int.from_bytes(answer.data, "little") >> spare) << known
            if not answer.collided:
                if whole + len(answer.data) != 5:
                    return None
                part = value.to_bytes(5, "little")
                return part if iso.bcc(part) == 0 else None
            self._crowded = True
            # Drivers disagree on where the chip counts a collision from once some bits are known. One
            # more bit is always safe: either all the tags sent it, or there is a tag for each value.
            known = answer.collision_at if known == 0 and answer.collision_at else known + 1
            value &= (1 << known) - 1
        part = value.to_bytes(4, "little")
        return part + bytes([iso.bcc(part)])

    def _select(self, level: int, part: bytes) -> int | None:
        answer = self._chip.exchange(iso.with_crc(bytes([level, iso.SELECT]) + part))
        if answer is None:
            return None
        if answer.collided and part[0] == iso.CASCADE_TAG:
            # Two makes of tag that begin alike. The next level tells them apart.
            self._crowded = True
            return iso.SAK_UID_GOES_ON
        return answer.data[0] if answer.data and answer.data == iso.with_crc(answer.data[:1]) else None
