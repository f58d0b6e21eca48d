"""How nodes find the hub by mDNS, and how the hub finds its own address on the network."""

import logging
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv4Network, ip_address
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

import ifaddr

from props.broker import BrokerAddress

if TYPE_CHECKING:
    from zeroconf import ServiceInfo

log = logging.getLogger(__name__)

SERVICE = "_pfahler._tcp.local."
LOOK_EVERY_S = 2.0
LONGEST_GAP_S = 10.0
# Containers, virtual machines and VPNs have addresses that no phone on the Wi-Fi can reach.
VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "podman", "cni")
TUNNELS = ("tun", "utun", "tap", "wg", "tailscale", "zt", "ppp")
# Windows describes an adapter in words.
VIRTUAL_WORDS = (
    "virtual",
    "vmware",
    "vpn",
    "tunnel",
    "loopback",
    "wireguard",
    "tailscale",
    "zerotier",
    "bluetooth",
)


class _Interface(NamedTuple):
    name: str
    ip: IPv4Address
    network: IPv4Network


class _Offer(NamedTuple):
    prefix: str
    broker_port: int
    http_port: int
    outside: BrokerAddress | None


def lan_address() -> str | None:
    """Return the address at which phones most likely reach this machine. Nothing is sent to find it."""
    usable = [each for each in _interfaces() if not each.ip.is_link_local and not _is_virtual(each)]
    # Of a Pi's cable and Wi-Fi, the cable wins, as its name sorts first.
    best = min(usable, key=lambda each: (not each.ip.is_private, each.name), default=None)
    return str(best.ip) if best else None


def own_addresses() -> set[str]:
    """Return every IPv4 address of this machine, but for loopback."""
    return {str(each.ip) for each in _interfaces()}


@contextmanager
def announce(
    prefix: str, broker_port: int, http_port: int, host: str, outside: BrokerAddress | None = None
) -> Iterator[None]:
    """Answer the nodes that look for this hub, on each network that `host` serves, now or later.

    A hub on loopback serves none, and stays silent. With an `outside` broker, nodes are sent to that.
    """
    leaving = threading.Event()
    thread = threading.Thread(
        target=_keep_announcing,
        args=(_Offer(prefix, broker_port, http_port, outside), host, leaving),
        name="mdns",
        daemon=True,
    )
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join()


def find_hub(prefix: str, timeout_s: float) -> BrokerAddress | None:
    """Return the broker of the hub that uses this prefix, with no login.

    None if none answers in that time.
    """
    deadline = time.monotonic() + timeout_s
    while (left_s := deadline - time.monotonic()) > 0:
        # A service starts before the Wi-Fi is up, so each round looks at the interfaces anew.
        round_ends = time.monotonic() + min(left_s, LOOK_EVERY_S)
        if interfaces := _interfaces():
            try:
                if found := _browse(prefix, interfaces, round_ends):
                    return found
            except OSError as error:
                log.debug("Cannot ask for the hub by mDNS: %s", error)
        time.sleep(max(0, round_ends - time.monotonic()))
    return None


def _interfaces() -> list[_Interface]:
    found = [
        _Interface(
            adapter.nice_name.lower(),
            IPv4Address(each.ip),
            IPv4Network((each.ip, each.network_prefix), False),
        )
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    return [each for each in found if not each.ip.is_loopback]


def _is_virtual(interface: _Interface) -> bool:
    name = interface.name
    # Windows' own hotspot is a "Wi-Fi Direct Virtual Adapter", and phones do reach that.
    is_described_so = any(word in name for word in VIRTUAL_WORDS) and "wi-fi direct" not in name
    return name.startswith(VIRTUAL + TUNNELS) or is_described_so


def _served(host: str) -> list[str]:
    try:
        wanted = ip_address(host if ":" in host else socket.gethostbyname(host))
    except (OSError, ValueError):
        return []
    return [
        str(each.ip)
        for each in _interfaces()
        if each.ip == wanted or (wanted.is_unspecified and not _is_virtual(each))
    ]


def _keep_announcing(offer: _Offer, host: str, leaving: threading.Event) -> None:
    # A new name for each run: no clash with a second hub, nor with this one's last run in a cache.
    name = f"pfahler-{secrets.token_hex(4)}"
    complaint = None
    while not leaving.is_set():
        try:
            if addresses := _served(host):
                _announce_until_a_change(name, offer, host, addresses, leaving)
                complaint = None
                continue
        except Exception as error:
            # Whatever the fault, as when a laptop wakes or its Wi-Fi goes, nodes must find the hub again.
            if complaint != (complaint := repr(error)):
                log.warning("Nodes cannot find the hub by mDNS just now (%s). It keeps trying.", complaint)
        leaving.wait(LOOK_EVERY_S)


def _announce_until_a_change(
    name: str, offer: _Offer, host: str, addresses: list[str], leaving: threading.Event
) -> None:
    from zeroconf import IPVersion, ServiceInfo, Zeroconf

    properties = {"v": "1", "prefix": offer.prefix, "http": str(offer.http_port)}
    brokers = addresses
    if offer.outside:
        found = socket.gethostbyname(offer.outside.host)
        brokers = addresses if ip_address(found).is_loopback else [found]
        properties["hub"] = addresses[0]
        if offer.outside.tls:
            properties["tls"] = offer.outside.host
    service = ServiceInfo(
        SERVICE,
        f"{name}.{SERVICE}",
        port=offer.broker_port,
        properties=properties,
        server=f"{name}.local.",
        parsed_addresses=brokers,
    )
    with Zeroconf(interfaces=addresses, ip_version=IPVersion.V4Only) as zeroconf:
        zeroconf.register_service(service, cooperating_responders=True)
        looked = time.time()
        while not leaving.wait(LOOK_EVERY_S) and _served(host) == addresses:
            # After a sleep the sockets may have lost their multicast group. The wall clock shows the gap.
            has_slept = -looked + (looked := time.time()) > LONGEST_GAP_S
            if has_slept or not (zeroconf.loop and zeroconf.loop.is_running()):
                return


def _browse(prefix: str, interfaces: list[_Interface], deadline: float) -> BrokerAddress | None:
    from zeroconf import IPVersion, ServiceBrowser, Zeroconf

    names: SimpleQueue[str] = SimpleQueue()
    with (
        Zeroconf(interfaces=[str(each.ip) for each in interfaces], ip_version=IPVersion.V4Only) as zeroconf,
        ServiceBrowser(zeroconf, SERVICE, handlers=[lambda name, **_: names.put(name)]),
    ):
        while (left_s := deadline - time.monotonic()) > 0:
            try:
                name = names.get(timeout=left_s)
            except Empty:
                break
            service = zeroconf.get_service_info(SERVICE, name, timeout=500)
            if service and service.properties.get(b"prefix") == prefix.encode():
                return _nearest(service, interfaces)
    return None


def _nearest(service: "ServiceInfo", interfaces: list[_Interface]) -> BrokerAddress | None:
    """Return the hub's address on a network of ours, since a hub with a cable and Wi-Fi has two."""
    hosts = sorted(
        service.parsed_addresses(),
        key=lambda host: not any(ip_address(host) in each.network for each in interfaces),
    )
    if not (hosts and service.port):
        return None
    # A certificate is for a name, and not for an address.
    certified = service.decoded_properties.get("tls")
    return BrokerAddress(certified or hosts[0], service.port, tls=bool(certified))
