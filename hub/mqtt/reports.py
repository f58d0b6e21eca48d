"""A node's report, read from its payload."""

from typing import Any, NamedTuple

from props import protocol, uid
from props.errors import InvalidInputError, quoted
from props.protocol import MOST_HELD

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


class BadReportError(InvalidInputError):
    def __init__(self, cause: object, boot: str | None = None, seq: int | None = None) -> None:
        super().__init__(str(cause))
        self.boot, self.seq = boot, seq


def read_report(node: str, payload: bytes) -> Report:
    boot = seq = None
    try:
        given = protocol.decode(payload, LARGEST_ANSWERED)
        boot, seq = read_boot(given), _seq(given)
        if len(payload) > protocol.MAX_PAYLOAD:
            raise InvalidInputError(
                f"it is {len(payload)} bytes long, and the limit is {protocol.MAX_PAYLOAD}"
            )
        check_version(given)
        fields = _fields(given)
        at_s, sent_s = read_seconds(given, "at_ms"), read_seconds(given, "sent_ms")
    except InvalidInputError as error:
        raise BadReportError(error, boot, seq) from None
    shown_yes = given.get("shown") in ("yes", "green", "ok", "unlocked", True)
    return Report(node, boot, seq, given["type"], fields, at_s, sent_s, given.get("game"), shown_yes)


def check_version(given: protocol.Payload) -> None:
    if given.get("v") != protocol.VERSION or given["v"] is True:
        raise InvalidInputError(f'"v" must be {protocol.VERSION}')


def read_boot(given: protocol.Payload) -> str:
    boot = given.get("boot")
    if not (isinstance(boot, str) and 0 < len(boot) <= 64 and boot.isprintable()):
        raise InvalidInputError('"boot" must be a string of 1 to 64 characters')
    return boot


def read_seconds(given: protocol.Payload, name: str) -> float | None:
    if (ms := given.get(name)) is None:
        return None
    if type(ms) not in (int, float) or not -LARGEST_NUMBER <= ms <= LARGEST_NUMBER:
        raise InvalidInputError(f'"{name}" must be a number of milliseconds')
    return float(ms) / 1000


def _seq(given: protocol.Payload) -> int:
    seq = given.get("seq")
    if type(seq) is not int or not 0 <= seq <= LARGEST_NUMBER:
        raise InvalidInputError('"seq" must be a whole number, 0 or more')
    return seq


def _fields(given: protocol.Payload) -> dict[str, Any]:
    match given.get("type"):
        case "tap":
            if not isinstance(given.get("uid"), str):
                raise InvalidInputError('a tap needs "uid", a string of hex digits')
            if (side := given.get("side")) not in (None, "near", "far"):
                raise InvalidInputError('"side" must be "near" or "far"')
            return {"uid": uid.parse(given["uid"])} | ({"side": side} if side else {})
        case "contact":
            if not isinstance(given.get("open"), bool):
                raise InvalidInputError('a contact needs "open", true or false')
            return {"open": given["open"]}
        case "holding":
            uids = given.get("uids")
            if not (isinstance(uids, list) and len(uids) <= MOST_HELD and all(type(u) is str for u in uids)):
                raise InvalidInputError(f'a holding needs "uids", a list of up to {MOST_HELD} UIDs')
            return {"uids": sorted({uid.parse(each) for each in uids})}
        case "button":
            return {}
        case other:
            raise InvalidInputError(
                f'"type" is {quoted(other)}, and must be "tap", "contact", "holding" or "button"'
            )
