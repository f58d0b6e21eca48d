"""`/nodes/setup`: `pfahler flash` as a page, and updates over the air."""

from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from hub.app.provision.devices import Devices
from hub.app.provision.hardware import Hardware, needed_by
from hub.app.provision.pages.blueprint import blueprint
from hub.app.provision.pages.job import SetUpJob
from hub.app.provision.site import Site, Wifi, read_authority
from hub.app.provision.updates import Updates
from hub.mqtt.gateway import Gateway
from hub.rules.verdict import Input, accept, refuse
from hub.settings import LOOPBACK, Settings
from hub.storage.secret_store import SecretStore
from hub.web.acting import body
from hub.web.context import own_part, part
from hub.web.page import Page, render, the_page
from props.errors import InvalidInputError, quoted

# What is plugged in, and how far a set-up has got, are no part of the game's state, so the page asks.
POLL_S = 1


class Target(NamedTuple):
    """Something that is plugged in. `kind` is `port`, `pico` (waiting for MicroPython) or `card`."""

    kind: str
    place: str
    label: str


def _targets(devices: Devices) -> dict[str, Target]:
    found = [Target("port", port, f"{kind} at {port}") for port, kind in devices.ports().items()]
    found += [Target("pico", str(drive), "Pico with no MicroPython") for drive in devices.waiting_picos()]
    found += [Target("card", str(drive), f"Raspberry Pi card at {drive}") for drive in devices.cards()]
    return {f"{target.kind}:{target.place}": target for target in found}


def _healths(page: Page) -> dict[str, Any]:
    return {**page.view["nodes"], **page.view["strangers"]}


@blueprint.get("/nodes/setup")
def setup() -> str:
    """Return the page that sets up a board or a card, and updates nodes."""
    page, devices, updates = the_page("gm"), own_part(Devices, Devices), part(Updates)
    settings = part(Settings)
    return render(
        "setting_up/setup.html",
        poll=POLL_S,
        wifi=page.game.setup.wifi,
        targets=_targets(devices),
        images=[image.name for image in devices.images()],
        job=own_part(SetUpJob, SetUpJob),
        healths=(healths := _healths(page)),
        standings={node: updates.standing(node, health) for node, health in healths.items()},
        is_at_rest=updates.is_at_rest,
        is_cut_off=settings.host == LOOPBACK and settings.broker is None,
    )


@blueprint.post("/nodes/setup")
def start() -> dict[str, Any]:
    """Make a board or a card that is plugged into the hub's computer a node."""
    from hub.app.provision.boards import Order, set_up_board
    from hub.app.provision.cards import set_up_card
    from hub.web.editor.notes import Notes

    page, given, devices = the_page("gm"), body(), own_part(Devices, Devices)
    node, secret_store = str(given.get("node")), part(SecretStore)
    if node not in page.game.setup.nodes:
        raise InvalidInputError(f"The game has no node {quoted(node)}. Choose one of the list.")
    if (target := _targets(devices).get(str(given.get("target")))) is None:
        raise InvalidInputError("That is not plugged in. Plug in a board or a card, and choose it.")
    site, hardware = _site(given), _hardware(given, needed_by(page.game.setup, node))
    image, notes = _image(given, target, devices), Notes(part(Settings).data)

    def work(say: Callable[[str], None], ask: Callable[[str], bool]) -> None:
        if target.kind == "card":
            set_up_card(Path(target.place), node, site, hardware, secret_store)
            say(f"The card is ready. Eject it, and start the Pi: it restarts once, and is then {node}.")
        else:
            order = Order(node, site, hardware, target.place if target.kind == "port" else None, image)
            set_up_board(order, secret_store, devices, say, ask)
        notes.put(flashed=notes.get("flashed") | {node: target.kind})

    if not own_part(SetUpJob, SetUpJob).start(work):
        return refuse("busy", "Another node is being set up. Wait until that is done.").as_json()
    return accept("noted", f"Setting up {node}.").as_json()


@blueprint.post("/nodes/setup/answer")
def answer() -> dict[str, Any]:
    """Answer a question of the wiring check."""
    the_page("gm")
    given = body()
    if own_part(SetUpJob, SetUpJob).answer(given.get("question"), given.get("yes") is True):
        return accept("noted", "Answered.").as_json()
    return refuse("stale", "That question has been answered already.").as_json()


@blueprint.post("/nodes/update")
def update() -> dict[str, Any]:
    """Send this hub's program to one node, or with no `node` to all that are on line and have another."""
    page, updates, wanted = the_page("gm"), part(Updates), body().get("node")
    if not updates.is_at_rest:
        return refuse("wrong_phase", "Nodes are updated only before a round starts, or after it.").as_json()
    due = {
        node: health["board"]
        for node, health in _healths(page).items()
        if wanted in (None, node) and health["online"]
        if updates.standing(node, health).state in ("old", "failed")
    }
    for node, board in due.items():
        updates.start(node, board)
    if not due:
        return refuse("nothing", "No node that is on line is waiting for an update.").as_json()
    return accept("noted", f"Updating {', '.join(due)}.").as_json()


def _site(given: Input) -> Site:
    settings = part(Settings)
    wifi = Wifi(*(str(given.get(name, "")) for name in ("wifi", "password", "country")))
    address = str(given.get("hub_address", "")).strip() or None
    return Site(
        settings.topics,
        http_port=settings.port,
        broker_port=part(Gateway).link.address.port,
        hub_address=address,
        outside_broker=settings.broker,
        authority=_authority(settings),
        wifi=wifi,
    )


def _authority(settings: Settings) -> bytes | None:
    broker = settings.broker
    return read_authority(broker.ca_file) if broker and broker.tls and broker.ca_file else None


def _hardware(given: Input, needed: Hardware) -> Hardware:
    """Return the form's hardware, with what the game needs wherever the form says nothing."""
    return replace(needed, **{each.name: given[each.name] for each in fields(needed) if each.name in given})


def _image(given: Input, target: Target, devices: Devices) -> Path | None:
    image = next((path for path in devices.images() if path.name == given.get("image")), None)
    if target.kind == "port" and image and image.suffix == ".uf2":
        raise InvalidInputError(
            "A Pico takes an image only as a drive. Plug it in while you hold its BOOTSEL button. "
            "If it has MicroPython already, choose no image."
        )
    if target.kind == "pico" and not (image and image.suffix == ".uf2"):
        raise InvalidInputError(
            "This Pico needs MicroPython. Download its image, and choose that in the list."
        )
    return image
