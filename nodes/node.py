"""A node's side of the protocol: taps out, lights in. It is told the time, and opens no connection."""

import logging
import math
import secrets
from collections import deque
from collections.abc import Callable
from typing import Protocol

from firmware.senses import Contact, Press, ReaderHealth, Sensed, Tap
from nodes.display import HELP, Display
from nodes.outbox import MOST_WAITING, Outbox
from nodes.standing import NOTHING, Standing, name_in, show_in
from props.errors import InvalidInputError
from props.protocol import HEARTBEAT_S, RESEND_S, SILENCE_S, STALE_VERDICT_S, VERSION, Payload, decode
from props.signals import FLASHES, LIGHTS

log = logging.getLogger(__name__)

# A retained message proves nothing, but the light must not wait for the hub's next heartbeat.
BENEFIT_OF_DOUBT_S = HEARTBEAT_S + 1
# A connection that is back this soon is not worth a signal.
BLIP_S = 1.5


class Uplink(Protocol):
    @property
    def is_up(self) -> bool: ...

    def send(self, leaf: str, fields: Payload) -> None: ...


def new_boot() -> str:
    return secrets.token_hex(6)


class Node:
    def __init__(
        self, boot: str, uplink: Uplink, outbox: Outbox, display: Display, vitals: Callable[[], Payload]
    ) -> None:
        self._boot = boot
        self._uplink = uplink
        self._outbox = outbox
        self._display = display
        self._vitals = vitals
        self._standing = Standing.read(outbox.state)
        self._told = False
        self._reader = ReaderHealth()
        self._door: Contact | None = None
        self._seq = 0
        self._unanswered: deque[Payload] = deque()
        self._resend_at = self._heartbeat_at = self._hub_until = -math.inf
        self._hub_left = False

    def sense(self, sensed: Sensed, now: float) -> None:
        match sensed:
            case Tap(uid, side):
                self._report({"type": "tap", "uid": uid, "side": side}, now)
            case Press():
                self._report({"type": "button"}, now)
            case Contact():
                self._door = sensed
                self._report({"type": "contact", "open": sensed.open}, now)
            case ReaderHealth():
                self._reader, self._heartbeat_at = sensed, now

    def connected(self, now: float) -> None:
        self._resend_at = self._heartbeat_at = now
        self._hub_left = False

    def disconnected(self, now: float) -> None:
        self._hub_until = min(self._hub_until, now + BLIP_S)

    def hear(self, leaf: str, payload: bytes, retained: bool, now: float) -> None:
        """Take a message: `status` is the hub's; `state`, `verdict` and `show` are this node's own."""
        if not payload or (retained and leaf in ("verdict", "show")):
            return
        try:
            message = decode(payload)
            if message.get("v") != VERSION:
                raise InvalidInputError(f'its "v" is not {VERSION}')
        except InvalidInputError as fault:
            log.warning("Ignored a %s from the hub: %s.", leaf, fault)
            return
        self._note_hub(message.get("online") is True if leaf == "status" else None, retained, now)
        if leaf == "state":
            self._take_state(message, now)
        elif leaf == "verdict":
            self._take_verdict(message, now)
        elif leaf == "show" and (show := show_in(message, NOTHING)) is not NOTHING:
            self._display.cue(name_in(message, "flash", "show"), show, now)
        self._choose_light(now)

    def tick(self, now: float) -> float:
        """Do what is due, and return the time at which more will be."""
        while self._unanswered and now >= _answer_due(self._unanswered[0]):
            self._answer_alone(self._unanswered.popleft(), now)
        # The status goes first, as the hub needs it to place this boot's reports in time.
        if now >= self._heartbeat_at:
            self._heartbeat(now)
        if now >= self._resend_at:
            self._send_oldest(now)
        self._choose_light(now)
        return min(
            self._display.draw(now),
            self._heartbeat_at,
            self._resend_at,
            _answer_due(self._unanswered[0]) if self._unanswered else math.inf,
            self._hub_until if now < self._hub_until else math.inf,
        )

    def _report(self, fields: Payload, now: float) -> None:
        if self._outbox.is_full:
            log.error("%d reports wait for the hub, so this %s is refused.", MOST_WAITING, fields["type"])
            self._flash("no", now)
            return
        self._seq += 1
        report = {"boot": self._boot, "seq": self._seq, **fields, "at_ms": _ms(now)}
        if self._standing.game is not None:
            report["game"] = self._standing.game
        self._outbox.put(report)
        if len(self._outbox) == 1:
            self._resend_at = now
        if report["type"] != "contact":
            self._unanswered.append(report)
            self._flash("read", now)

    def _answer_alone(self, report: Payload, now: float) -> None:
        fits = report.get("uid") in self._standing.opens_for and report.get("game") == self._standing.game
        report["shown"] = "yes" if fits else "saved"
        self._outbox.put(report)
        self._flash(report["shown"], now)
        if report is self._outbox.oldest:
            self._resend_at = now

    def _send_oldest(self, now: float) -> None:
        report = self._outbox.oldest
        if report is None or not self._uplink.is_up:
            self._resend_at = math.inf
            return
        # The clock of an earlier boot is gone, so such a report has no time of sending.
        self._uplink.send("report", {**report, "sent_ms": _ms(now)} if self._is_ours(report) else report)
        self._resend_at = now + RESEND_S

    def _heartbeat(self, now: float) -> None:
        self._heartbeat_at = now + HEARTBEAT_S
        self._outbox.tidy()
        if self._uplink.is_up:
            health = {
                "reader": "ok" if self._reader.ok else "fault",
                "reader_resets": self._reader.resets,
                "outbox": len(self._outbox),
                "disk": "ok" if self._outbox.on_disk else "fault",
                **self._vitals(),
            }
            self._uplink.send("status", {"online": True, "boot": self._boot, "sent_ms": _ms(now), **health})

    def _note_hub(self, online: bool | None, retained: bool, now: float) -> None:
        if online is False:
            self._hub_left, self._hub_until = True, now
        elif not retained:
            self._hub_left, self._hub_until = False, now + SILENCE_S
        elif not self._hub_left:
            self._hub_until = max(self._hub_until, now + BENEFIT_OF_DOUBT_S)

    def _take_state(self, state: Payload, now: float) -> None:
        before, self._standing, self._told = self._standing, Standing.read(state), True
        self._outbox.remember(self._standing.for_next_boot())
        if self._door is not None and before.game not in (None, self._standing.game):
            # A new round has not heard how the door stands.
            self.sense(self._door, now)

    def _take_verdict(self, verdict: Payload, now: float) -> None:
        report = self._outbox.oldest
        if report is None or (verdict.get("boot"), verdict.get("seq")) != (report["boot"], report["seq"]):
            return
        self._outbox.settle(report)
        self._resend_at = now
        if self._unanswered and self._unanswered[0] is report:
            self._unanswered.popleft()
        if not self._is_ours(report) or report["type"] == "contact":
            return
        # By now someone else may stand here, and would take a late answer for their own.
        if now - report["at_ms"] / 1000 <= STALE_VERDICT_S:
            name = name_in(verdict, "flash", "yes" if verdict.get("ok") is True else "no")
            self._display.flash(name, show_in(verdict, FLASHES.get(name, NOTHING)), now)

    def _choose_light(self, now: float) -> None:
        name, show = self._standing.light, self._standing.show
        # A call for help stays up whatever else is wrong.
        if name != HELP and not (self._reader.ok and self._told and now < self._hub_until):
            name = "no-hub" if self._reader.ok else "reader-fault"
            show = LIGHTS[name]
        self._display.light(name, show, now)

    def _flash(self, name: str, now: float) -> None:
        self._display.flash(name, FLASHES[name], now)

    def _is_ours(self, report: Payload) -> bool:
        return bool(report["boot"] == self._boot)


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


def _answer_due(report: Payload) -> float:
    return float(report["at_ms"] / 1000 + RESEND_S)
