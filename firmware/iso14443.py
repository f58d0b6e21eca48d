"""The words that a reader and a type A tag exchange (ISO 14443-3)."""

REQA = 0x26
WUPA = 0x52
HLTA = bytes([0x50, 0x00])
SHORT_FRAME_BITS = 7

CASCADE_LEVELS = (0x93, 0x95, 0x97)
CASCADE_TAG = 0x88
SELECT = 0x70
SAK_UID_GOES_ON = 0x04
# A level is four bytes of UID and their check byte.
LEVEL_BITS = 40

POWER_UP_S = 0.005


def bcc(data: bytes) -> int:
    check = 0
    for byte in data:
        check ^= byte
    return check


def crc_a(data: bytes, preset: int = 0x6363) -> bytes:
    crc = preset
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ 0x8408 if crc & 1 else crc >> 1
    return crc.to_bytes(2, "little")


def with_crc(data: bytes) -> bytes:
    return data + crc_a(data)
