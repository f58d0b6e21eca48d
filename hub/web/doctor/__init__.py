"""The doctor's page: what on the hub's computer or its network could spoil the game."""

import time
from collections.abc import Callable

from flask import request

from hub.addresses import Addresses
from hub.last_print import last_print
from hub.machine import checkup
from hub.machine.checkup import Finding
from hub.machine.watch import MachineWatch
from hub.mqtt.broker import OwnBroker
from hub.settings import LOOPBACK, Settings
from hub.web.context import own_part, part, part_or_none
from hub.web.page import render, the_page
from hub.web.plugins import Panel, Plugin, blueprint_for
from props.discovery import own_addresses

MOST_REMEMBERED = 1000
KEEP_S = 20.0
CLOSED = Finding(
    "phones",
    "problem",
    "Only this computer can connect.",
    "Let phones in on the list of games, or start the hub with --host 0.0.0.0.",
)

blueprint = blueprint_for(__name__)


class Examination:
    """Who has reached the pages, and the checks that are too slow to repeat at each refresh."""

    def __init__(self) -> None:
        self.addresses: set[str] = set()
        self._kept: dict[object, tuple[float, Finding]] = {}

    def visitor(self) -> str | None:
        """Return the address of some other device that has reached the pages."""
        others = set(self.addresses) - own_addresses()
        return min((it for it in others if not it.startswith(("127.", "::1"))), default=None)

    def kept(self, key: object, check: Callable[[], Finding]) -> Finding:
        if key not in self._kept or time.monotonic() > self._kept[key][0] + KEEP_S:
            self._kept[key] = (time.monotonic(), check())
        return self._kept[key][1]


@blueprint.before_app_request
def note_the_device() -> None:
    addresses = own_part(Examination, Examination).addresses
    if request.remote_addr and len(addresses) < MOST_REMEMBERED:
        addresses.add(request.remote_addr)


@blueprint.get("/doctor")
def doctor() -> str:
    page, settings, url = the_page("gm", "host"), part(Settings), part(Addresses).url
    examination, broker, watch = (
        own_part(Examination, Examination),
        part_or_none(OwnBroker),
        part_or_none(MachineWatch),
    )
    visitor = examination.visitor()
    is_closed = settings.host == LOOPBACK and not settings.url
    ports = [settings.port, *([broker.address.port] if broker and not broker.shortfall else [])]
    findings = [
        CLOSED if is_closed else checkup.phones(visitor),
        checkup.network(),
        examination.kept(("firewall", bool(visitor)), lambda: checkup.firewall(ports, bool(visitor))),
        *([] if is_closed else [checkup.printed_address(last_print(settings.data), url)]),
        examination.kept("disk", lambda: checkup.disk(settings.data)),
        checkup.battery(watch.awake.is_granted if watch and watch.awake.is_asked else None),
    ]
    if broker and broker.shortfall and page.game.setup.nodes:
        message, _, fix = broker.shortfall.partition(". ")
        findings.append(Finding("mosquitto", "problem", f"{message}.", fix))
    findings.sort(key=lambda finding: ("problem", "warning", "ok").index(finding.level))
    return render("doctor/findings.html", findings=findings, url=None if is_closed else url, poll=2)


PLUGIN = Plugin(
    blueprint=blueprint, panels=[Panel("setup", "doctor/invitation.html", roles=("gm", "host"), order=90)]
)
