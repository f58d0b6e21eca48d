"""What a node can sense. Real hardware and its stand-ins both speak in these."""

from dataclasses import dataclass

NEAR = "near"
SIDES = (NEAR, "far")


@dataclass(frozen=True)
class Tap:
    uid: str
    side: str = NEAR


@dataclass(frozen=True)
class Holding:
    """All the tags that lie on the node's readers now, in order of UID."""

    uids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Press:
    pass


@dataclass(frozen=True)
class Contact:
    open: bool


@dataclass(frozen=True)
class ReaderHealth:
    ok: bool = True
    resets: int = 0


Sensed = Tap | Holding | Press | Contact | ReaderHealth
