"""A node's side of the protocol: taps out, lights in. It is told the time, and opens no connection."""

import logging
import math
import os
from collections.abc import Callable
from typing import Protocol

from firmware.senses import Contact, Holding, Press, ReaderHealth, Sensed, Tap
from nodes.answered import Answered
from nodes.display import HELP, Display
from nodes.patience import MOST_PATIENCE_S
from nodes.standing import NOTHING, Standing, name_in, show_in
from props.errors import InvalidInputError
from props.protocol import HEARTBEAT_S, RESEND_S, SILENCE_S, STALE_VERDICT_S, VERSION, Payload, decode
from props.signals import FLASHES, LIGHTS

log = logging.getLogger(__name__)

# A retained message proves nothing, but the light must not wait for the hub's next heartbeat.
BENEFIT_OF_DOUBT_S = HEARTBEAT_S + 1
# A connection that is back this soon is not worth a signal.
BLIP_S = 1.5
# Hundreds of nodes that all repeated their reports quickly would swamp a cluster that is behind.
SENDINGS_IN_PATIENCE = 5
# The reports that someone is waiting for an answer to.
ANSWERED = ("tap", "button")


class Uplink(Protocol):
    @property
    def is_up(self) -> bool: ...

    def send(self, leaf: str, fields: Payload) -> None: ...

    def be_patient(self, seconds: int) -> None: ...


class ReportStore(Protocol):
    """An outbox: a Pi's file, or a microcontroller's flash."""

    state: Payload
    damaged: bool

    @property
    def on_disk(self) -> bool: ...

    @property
    def is_full(self) -> bool: ...

    @property
    def oldest(self) -> Payload | None: ...

    def __len__(self) -> int: ...

    def put(self, report: Payload) -> None: ...

    def settle(self, report: Payload) -> None: ...

    def remember(self, state: Payload) -> None: ...

    def tidy(self) -> None: ...

    def secure(self, report: Payload) -> None: ...


def new_boot() -> str:
    return os.urandom(6).hex()


class Node:
    def __init__(
        self,
        boot: str,
        uplink: Uplink,
        outbox: ReportStore,
        display: Display,
        vitals: Callable[[], Payload],
        answered: Answered | None = None,
    ) -> None:
        self._boot = boot
        self._uplink = uplink
        self._outbox = outbox
        self._display = display
        self._vitals = vitals
        self._answered = answered or Answered()
        self._standing = Standing.read(outbox.state)
        self._told = False
        self._reader = ReaderHealth()
        # How the door and the readers stand, by type of report, and those that the hub has yet to be sent.
        self._stands: dict[str, Payload] = {}
        self._unreported: set[str] = set()
        self._seq = self._patience_s = 0
        self._unanswered: list[Payload] = []
        self._resend_at = self._heartbeat_at = self._hub_until = -math.inf
        self._hub_left = self._heard_live = False

    @property
    def hears_hub(self) -> bool:
        return self._heard_live

    @property
    def is_swept(self) -> bool:
        """True for a node that is swept past tags, and so must look for them more often."""
        return self._standing.role in ("wand", "glove")

    @property
    def unanswered(self) -> int:
        """How many taps and presses have had no answer yet, from the hub or from the node."""
        return len(self._unanswered)

    @property
    def is_at_rest(self) -> bool:
        """True while no round is in play and no report waits, so that a restart harms nobody."""
        return self._told and self._standing.light in ("idle", "over") and not len(self._outbox)

    def sense(self, sensed: Sensed, now: float) -> None:
        if isinstance(sensed, Tap):
            self._report({"type": "tap", "uid": sensed.uid, "side": sensed.side}, now)
        elif isinstance(sensed, Press):
            self._report({"type": "button"}, now)
        elif isinstance(sensed, Contact):
            self._note_stand({"type": "contact", "open": sensed.open}, now)
        elif isinstance(sensed, Holding):
            self._note_stand({"type": "holding", "uids": list(sensed.uids)}, now)
        elif isinstance(sensed, ReaderHealth):
            self._reader, self._heartbeat_at = sensed, now

    def report_health(self, now: float) -> None:
        """Send the next status at once."""
        self._heartbeat_at = now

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
        elif leaf == "status":
            self._take_status(message, now)
        elif leaf == "verdict":
            self._take_verdict(message, now)
        elif leaf == "show" and (show := show_in(message, NOTHING)) is not NOTHING:
            self._display.cue(name_in(message, "flash", "show"), show, now)
        self._choose_light(now)

    def tick(self, now: float) -> float:
        """Do what is due, and return the time at which more will be."""
        while self._unanswered and now >= _answer_due(self._unanswered[0]):
            self._answer_alone(self._unanswered.pop(0), now)
        self._report_stands(now)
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

    def _note_stand(self, fields: Payload, now: float) -> None:
        self._stands[fields["type"]] = fields
        self._unreported.add(fields["type"])
        self._report_stands(now)

    def _report_stands(self, now: float) -> None:
        # What a full outbox cannot take is reported once there is room, as it stands by then.
        while self._unreported and not self._outbox.is_full:
            kind = self._unreported.pop()
            if kind in self._stands and (kind != "holding" or self._standing.holding):
                self._report(self._stands[kind], now)

    def _report(self, fields: Payload, now: float) -> None:
        if self._outbox.is_full:
            log.error(
                "%d reports wait for the hub, so this %s is refused.", len(self._outbox), fields["type"]
            )
            self._flash("no", now)
            return
        self._seq += 1
        report = {"boot": self._boot, "seq": self._seq} | fields | {"at_ms": _ms(now)}
        if self._standing.game is not None:
            report["game"] = self._standing.game
        self._outbox.put(report)
        if len(self._outbox) == 1:
            self._resend_at = now
        if report["type"] in ANSWERED:
            self._unanswered.append(report)
            self._flash("read", now)

    def _answer_alone(self, report: Payload, now: float) -> None:
        fits = report.get("uid") in self._standing.opens_for and report.get("game") == self._standing.game
        # The light promises that the tap will count, so it must outlast a power cut by now.
        self._outbox.secure(report)
        report["shown"] = "yes" if fits else "saved"
        self._outbox.put(report)
        self._flash(report["shown"], now)
        if _same(report, self._outbox.oldest):
            self._resend_at = now

    def _send_oldest(self, now: float) -> None:
        report = self._answered.to_repeat or self._outbox.oldest
        if report is None or not self._uplink.is_up:
            self._resend_at = math.inf
            return
        # The clock of an earlier boot is gone, so such a report has no time of sending.
        self._uplink.send("report", report | {"sent_ms": _ms(now)} if self._is_ours(report) else report)
        self._resend_at = now + max(RESEND_S, self._patience_s / SENDINGS_IN_PATIENCE)

    def _heartbeat(self, now: float) -> None:
        self._heartbeat_at = now + HEARTBEAT_S
        self._outbox.tidy()
        if self._uplink.is_up:
            status = {
                "online": True,
                "boot": self._boot,
                "sent_ms": _ms(now),
                "reader": "ok" if self._reader.ok else "fault",
                "reader_resets": self._reader.resets,
                "outbox": len(self._outbox),
                "disk": "ok" if self._outbox.on_disk and not self._outbox.damaged else "fault",
            }
            if self._outbox.damaged:
                status["outbox_damaged"] = True
            self._uplink.send("status", status | self._vitals())

    def _note_hub(self, online: bool | None, retained: bool, now: float) -> None:
        if online is False:
            self._hub_left, self._hub_until = True, now
        elif not retained:
            self._hub_left, self._heard_live, self._hub_until = False, True, now + SILENCE_S
        elif not self._hub_left:
            self._hub_until = max(self._hub_until, now + BENEFIT_OF_DOUBT_S)

    def _take_status(self, status: Payload, now: float) -> None:
        if status.get("online") is True:
            asked = status.get("patience_s")
            self._patience_s = min(max(asked, 0), MOST_PATIENCE_S) if type(asked) is int else 0
            self._uplink.be_patient(self._patience_s)
            if self._answered.hear_hub(status.get("instance"), now):
                self._resend_at = now

    def _take_state(self, state: Payload, now: float) -> None:
        before, self._standing, self._told = self._standing, Standing.read(state), True
        if before.game not in (None, self._standing.game):
            # A new round has not heard how things stand, and has lost nothing to a damaged outbox.
            self._unreported.update(self._stands)
            self._outbox.damaged = False
            self._answered.forget()
        elif self._standing.holding and not before.holding:
            self._unreported.add("holding")
        self._outbox.remember(self._standing.for_next_boot())
        self._report_stands(now)

    def _take_verdict(self, verdict: Payload, now: float) -> None:
        repeated = self._answered.to_repeat
        report = repeated or self._outbox.oldest
        if report is None or not _same(verdict, report):
            return
        self._answered.keep(report, now)
        self._resend_at = now
        if repeated:
            return
        self._outbox.settle(report)
        if self._unanswered and _same(self._unanswered[0], report):
            self._unanswered.pop(0)
        if not self._is_ours(report) or report["type"] not in ANSWERED:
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
        # A retained state may be that of a hub long gone, so the relay waits for a live message.
        self._heard_live = self._heard_live and now < self._hub_until
        self._display.switch_relay(self._standing.relay and self._heard_live and name != HELP)

    def _flash(self, name: str, now: float) -> None:
        self._display.flash(name, FLASHES[name], now)

    def _is_ours(self, report: Payload) -> bool:
        return bool(report["boot"] == self._boot)


def _same(one: Payload, other: Payload | None) -> bool:
    return other is not None and (one.get("boot"), one.get("seq")) == (other["boot"], other["seq"])


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


def _answer_due(report: Payload) -> float:
    return float(report["at_ms"] / 1000 + RESEND_S)
