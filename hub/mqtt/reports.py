"""A node's report, read from its payload."""

from typing import Any, NamedTuple

from props import protocol, uid
from props.errors import Unreadable, quoted

LARGEST_NUMBER = 2**53
# An oversized report is refused, but its sender goes on resending until it is told so.
LARGEST_ANSWERED = 64 * protocol.MAX_PAYLOAD


class Report(NamedTuple):
    node: str
    boot: str
    seq: int
    type: str
    fields: dict[str, Any]
    at_s: float | None
    sent_s: float | None
    round: object
    shown_yes: bool

    @property
    def key(self) -> str:
        return f"{self.node}/{self.boot}/{self.seq}"


class BadReport(Unreadable):
    def __init__(self, cause: object, boot: str | None = None, seq: int | None = None) -> None:
        super().__init__(str(cause))
        self.boot, self.seq = boot, seq


def read_report(node: str, payload: bytes) -> Report:
    boot = seq = None
    try:
        given = protocol.decode(payload, LARGEST_ANSWERED)
        boot, seq = read_boot(given), _seq(given)
        if len(payload) > protocol.MAX_PAYLOAD:
            raise Unreadable(f"it is {len(payload)} bytes long, and the limit is {protocol.MAX_PAYLOAD}")
        check_version(given)
        fields = _fields(given)
        at_s, sent_s = read_seconds(given, "at_ms"), read_seconds(given, "sent_ms")
    except Unreadable as error:
        raise BadReport(error, boot, seq) from None
    shown_yes = given.get("shown") in ("yes", "green", "ok", "unlocked", True)
    return Report(node, boot, seq, given["type"], fields, at_s, sent_s, given.get("game"), shown_yes)


def check_version(given: protocol.Payload) -> None:
    if given.get("v") != protocol.VERSION or given["v"] is True:
        raise Unreadable(f'"v" must be {protocol.VERSION}')


def read_boot(given: protocol.Payload) -> str:
    boot = given.get("boot")
    if not (isinstance(boot, str) and 0 < len(boot) <= 64 and boot.isprintable()):
        raise Unreadable('"boot" must be a string of 1 to 64 characters')
    return boot


def read_seconds(given: protocol.Payload, name: str) -> float | None:
    if (ms := given.get(name)) is None:
        return None
    if type(ms) not in (int, float) or not -LARGEST_NUMBER <= ms <= LARGEST_NUMBER:
        raise Unreadable(f'"{name}" must be a number of milliseconds')
    return float(ms) / 1000


def _seq(given: protocol.Payload) -> int:
    seq = given.get("seq")
    if type(seq) is not int or not 0 <= seq <= LARGEST_NUMBER:
        raise Unreadable('"seq" must be a whole number, 0 or more')
    return seq


def _fields(given: protocol.Payload) -> dict[str, Any]:
    match given.get("type"):
        case "tap":
            if not isinstance(given.get("uid"), str):
                raise Unreadable('a tap needs "uid", a string of hex digits')
            if (side := given.get("side")) not in (None, "near", "far"):
                raise Unreadable('"side" must be "near" or "far"')
            return {"uid": uid.parse(given["uid"])} | ({"side": side} if side else {})
        case "contact":
            if not isinstance(given.get("open"), bool):
                raise Unreadable('a contact needs "open", true or false')
            return {"open": given["open"]}
        case "button":
            return {}
        case other:
            raise Unreadable(f'"type" is {quoted(other)}, and must be "tap", "contact" or "button"')
