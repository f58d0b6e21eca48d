"""The rules of docs/mqtt.md, in the order in which they are tried. Each docstring is what a user reads."""

import re
from collections.abc import Callable, Collection

from nodes.conformance.examiner import BrokenRuleError, Examiner, Message
from nodes.conformance.subjects import Subject
from props.protocol import HEARTBEAT_S, MAX_PAYLOAD, RESEND_S, SILENCE_S, Payload, encode

UID = re.compile(r"[0-9A-Fa-f]{8}([0-9A-Fa-f]{6}){0,2}")
NONSENSE = (
    b"\xff\xfe",
    b"[]",
    b"{",
    b"[" * 4000,
    b" " * (MAX_PAYLOAD + 900),
    b'{"v":2}',
    b'{"v":1,"show":[0]}',
)


def require(holds: object, fault: str) -> None:
    if not holds:
        raise BrokenRuleError(fault)


class Rules:
    def __init__(self, hub: Examiner, node: Subject) -> None:
        self._hub, self._node = hub, node
        self._uid = node.uid
        self._known: set[tuple[object, object]] = set()

    def heartbeat(self) -> None:
        """It sends a retained status every 2 s, with its boot and its time."""
        self._hub.forget("status")
        self._hub.new_round()
        self._node.switch_on()
        first, second = self._status(), self._status()
        boot, sent = first.fields.get("boot"), [each.fields.get("sent_ms") for each in (first, second)]
        require(
            isinstance(boot, str) and 0 < len(boot) <= 64, '"boot" is not a string of 1 to 64 characters.'
        )
        require(second.fields.get("boot") == boot, '"boot" changes from one status to the next.')
        require(second.heard - first.heard < SILENCE_S, f"Its statuses are not {HEARTBEAT_S:g} s apart.")
        require(all(type(ms) in (int, float) for ms in sent), 'A status lacks "sent_ms".')
        self._hub.subscribe()
        self._hub.next("status", "Its status is not retained.", lambda status: status.retained)

    def tap(self) -> None:
        """A tap is a report with the whole UID, the round and its times."""
        report = self._tapped()
        self._hub.answer(report)
        require(type(report.get("seq")) is int, '"seq" is not a whole number.')
        require(UID.fullmatch(str(report.get("uid"))), '"uid" is not 4, 7 or 10 bytes in hex.')
        self._uid = self._uid or report["uid"].upper()
        require(report["uid"].upper() == self._uid, f'"uid" is {report["uid"]}, and the tag was {self._uid}.')
        require(report.get("game") == self._hub.game, '"game" is not that of the last state.')
        at, sent = report.get("at_ms"), report.get("sent_ms")
        require(
            isinstance(at, int | float) and isinstance(sent, int | float) and at <= sent,
            "Its times are wrong.",
        )

    def repeats(self) -> None:
        """It sends the oldest report, and no other, until that very report has its verdict."""
        first = self._tapped()
        self._node.tap()
        self._hub.answer(first, seq=first["seq"] + 1)
        self._hub.answer(first, boot="another")
        self._hub.rest(0.2)
        self._hub.forget("report")
        for _ in range(2):
            again = self._hub.next("report", "It gave up on a report that had no verdict of its own.").fields
            require(_key(again) == _key(first), "It sent a newer report before the oldest had its verdict.")
        require(again.get("at_ms") == first.get("at_ms"), '"at_ms" changed in a repeat.')
        require(again.get("sent_ms") != first.get("sent_ms"), 'A repeat has no new "sent_ms".')
        self._hub.answer(first)
        second = self._new_report("tap")
        self._hub.answer(second)
        require(second["seq"] > first["seq"], '"seq" does not rise.')
        self._hub.rest(RESEND_S)
        self._hub.forget("report")
        self._hub.rest(2 * RESEND_S)
        require(not self._hub.heard("report"), "It goes on sending after the verdict.")

    def alone(self) -> None:
        """With no verdict it shows `yes` for a key that fits while the game runs, and else `saved`."""
        for light, keys, wanted in (
            ("locked", [self._uid], "yes"),
            ("locked", ["00000000"], "saved"),
            ("paused", [self._uid], "saved"),
        ):
            self._hub.tell(light, opens_for=keys)
            report = self._tapped()
            shown = self._hub.next("report", 'A repeat lacks "shown".', lambda m: "shown" in m.fields).fields
            self._hub.answer(report)
            require(
                shown["shown"] == wanted, f'Under "{light}" it showed "{shown["shown"]}", not "{wanted}".'
            )
            self._hub.rest(0.2)

    def nonsense(self) -> None:
        """It goes on after messages that it cannot read, and ignores fields that it does not know."""
        boot = self._status().fields.get("boot")
        for payload in NONSENSE:
            for leaf in ("state", "verdict", "show"):
                self._hub.send(leaf, payload)
        self._hub.send("show", encode({"show": {"colour": "red", "rhythm": [0, 0], "repeat": 10**9}}))
        self._hub.new_round("unlocked", added_later={"by": ["a newer hub"]})
        self._sees("light", "unlocked")
        report = self._tapped()
        self._hub.answer(report, added_later=True)
        require(report.get("boot") == boot, "It restarted.")
        require(report.get("game") == self._hub.game, "It ignored a state that has a field it does not know.")

    def holding(self) -> None:
        """It says what lies on its reader when asked to, and again in a new round."""
        # The last tag counts as there until it has been unseen for a while.
        self._hub.rest(1)
        self._hub.tell(holding=True)
        for is_last in (False, True):
            report = self._new_report("holding")
            self._hub.answer(report)
            require(report.get("uids") == [], '"uids" is not an empty list, though no tag lies there.')
            require(report.get("game") == self._hub.game, '"game" is not that of the last state.')
            self._hub.new_round(holding=not is_last)

    def relay(self) -> None:
        """Its relay follows the state, and is off during a call for help and with no hub."""
        for light, wanted in (("ready", "on"), ("help", "off"), ("ready", "on")):
            self._hub.tell(light, relay=True)
            self._sees("relay", wanted)
        self._hub.leave()
        self._sees("relay", "off")

    def no_hub(self) -> None:
        """It shows `no-hub` on the hub's last will, and its light again when the hub is back."""
        self._hub.new_round("unlocked")
        self._hub.leave()
        self._sees("light", "no-hub")
        self._hub.is_beating = True
        self._sees("light", "unlocked")

    def power_cut(self) -> None:
        """A power cut leaves its last will, and the tap that waited is sent in the next boot."""
        report = self._tapped()
        self._hub.next("report", 'A repeat lacks "shown".', lambda message: "shown" in message.fields)
        self._node.cut_power()
        will = self._hub.next("status", "It has no last will.", lambda m: m.fields.get("online") is False)
        require(will.fields.get("boot") == report["boot"], 'Its last will lacks its "boot".')
        self._hub.forget("report")
        self._node.switch_on()
        require(self._status().fields.get("boot") != report["boot"], '"boot" is the same after a restart.')

        def is_it(message: Message) -> bool:
            self._hub.answer(message.fields)
            return _key(message.fields) == _key(report)

        again = self._hub.next("report", "The tap that waited was lost.", is_it).fields
        require("sent_ms" not in again, 'A report of an earlier boot has a "sent_ms".')
        require(again.get("at_ms") == report.get("at_ms"), '"at_ms" changed.')

    def _status(self) -> Message:
        self._hub.forget("status")
        return self._hub.next(
            "status", "No status came.", lambda m: m.fields.get("online") and not m.retained
        )

    def _tapped(self) -> Payload:
        self._node.tap()
        return self._new_report("tap")

    def _new_report(self, kind: str) -> Payload:
        """Any other report, such as a door switch's, is answered on the way."""

        def is_new(message: Message) -> bool:
            if message.fields.get("type") == kind and _key(message.fields) not in self._known:
                return True
            self._hub.answer(message.fields)
            return False

        report = self._hub.next("report", f"No {kind} was reported.", is_new).fields
        self._known.add(_key(report))
        return report

    def _sees(self, kind: str, name: str) -> None:
        fault = f'Its {kind} is not "{name}".'

        def look() -> bool | None:
            require((seen := self._node.shows(kind, name)) is not False, fault)
            return seen

        self._hub.wait_for(look, fault)


ORDER = ("heartbeat", "tap", "repeats", "alone", "nonsense", "holding", "relay", "no_hub", "power_cut")


def examine(hub: Examiner, node: Subject, without: Collection[str], say: Callable[[str], None]) -> bool:
    """Try the rules until one is broken, as the later ones build on the earlier. True if all hold."""
    rules = Rules(hub, node)
    for name in ORDER:
        rule = getattr(rules, name)
        try:
            if name not in without:
                rule()
            require(not hub.faults, "".join(hub.faults[:1]))
        except (BrokenRuleError, KeyError, TypeError) as fault:
            why = fault if isinstance(fault, BrokenRuleError) else f"A field is missing or wrong: {fault}."
            say(f"FAULT {rule.__doc__}\n      {why}")
            return False
        say(f"{'skip ' if name in without else 'ok   '} {rule.__doc__}")
    say("The node keeps to the protocol.")
    return True


def _key(report: Payload) -> tuple[object, object]:
    return report.get("boot"), report.get("seq")
