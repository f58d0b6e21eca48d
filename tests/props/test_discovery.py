import ifaddr
import pytest

from props import discovery
from tests.network import two_machines
from tests.parts import until

ANNOUNCE = """
import sys
from props.discovery import announce
with announce(sys.argv[1], int(sys.argv[2]), 8080, sys.argv[3]):
    print("up")
    input()
"""
FIND = """
import sys
from props.discovery import find_hub
print(find_hub(sys.argv[1], float(sys.argv[2])))
"""
LAN_ADDRESS = "from props.discovery import lan_address; print(lan_address())"


@pytest.fixture
def machines():
    with two_machines() as machines:
        yield machines


def announce(machine, prefix="pfahler", port=1883, host="0.0.0.0"):
    process = machine.start_python(ANNOUNCE, prefix, port, host)
    assert process.stdout.readline() == "up\n"
    return process


def test_a_node_finds_the_hub_of_its_own_game(machines):
    hub, node = machines
    hub.plug("eth0", "192.168.8.2", node, "192.168.8.50")
    announce(hub, "ship", 1884)
    announce(hub, "pfahler", 1883)
    announce(hub, "private", 1885, host="127.0.0.1")
    assert node.python(FIND, "pfahler", 60) == "mqtt://192.168.8.2:1883"
    assert node.python(FIND, "ship", 60) == "mqtt://192.168.8.2:1884"
    assert node.python(FIND, "private", 1) == "None"


@pytest.mark.slow
def test_both_start_before_the_network_and_the_hub_then_changes_its_address(machines):
    hub, node = machines
    looking = node.start_python(FIND, "pfahler", 60)
    announcing = announce(hub)
    assert node.python(FIND, "pfahler", 0.2) == "None"
    hub.plug("wlan0", "192.168.8.2", node, "192.168.8.50")
    assert looking.stdout.readline() == "mqtt://192.168.8.2:1883\n"

    hub.ip("link delete wlan0")
    hub.plug("wlan0", "10.0.0.7", node, "10.0.0.50")
    assert node.python(FIND, "pfahler", 60) == "mqtt://10.0.0.7:1883"

    announcing.communicate("\n")
    assert announcing.returncode == 0


def test_of_a_hubs_two_addresses_a_node_takes_the_one_that_it_reaches(machines):
    hub, node = machines
    for name, network in ("eth0", "10.1.1"), ("eth1", "10.2.2"), ("wlan0", "192.168.8"):
        hub.plug(name, f"{network}.2", node, f"{network}.50")
    node.ip("address flush dev eth0")
    node.ip("address flush dev wlan0")
    announce(hub)
    assert node.python(FIND, "pfahler", 60) == "mqtt://10.2.2.2:1883"


def test_links_take_the_address_that_phones_reach(machines):
    hub, other = machines
    assert hub.python(LAN_ADDRESS) == "None"
    hub.plug("docker0", "172.17.0.1", other, "172.17.0.2")
    hub.plug("tailscale0", "100.64.0.1", other, "100.64.0.2")
    hub.plug("eth1", "169.254.3.3", other, "169.254.3.4")
    assert hub.python(LAN_ADDRESS) == "None"
    hub.plug("wlan0", "192.168.8.3", other, "192.168.8.50")
    assert hub.python(LAN_ADDRESS) == "192.168.8.3"
    hub.plug("eth0", "192.168.9.2", other, "192.168.9.50")
    assert hub.python(LAN_ADDRESS) == "192.168.9.2"


def test_zeroconf_is_loaded_only_when_it_is_used(machines):
    code = "import sys, props.discovery; print('zeroconf' in sys.modules)"
    assert machines[0].python(code) == "False"


OUTSIDE = """
import sys
from props.broker import BrokerAddress
from props.discovery import announce
broker = BrokerAddress.parse(sys.argv[1])
with announce("pfahler", broker.port, 8080, "0.0.0.0", broker):
    print("up")
    input()
"""


@pytest.mark.parametrize(
    ("broker", "found"),
    [
        ("mqtt://me:secret@192.168.8.9:1884", "mqtt://192.168.8.9:1884"),
        ("mqtt://localhost:1885", "mqtt://192.168.8.2:1885"),
        ("mqtts://192.168.8.9", "mqtts://192.168.8.9:8883"),
    ],
)
def test_nodes_are_sent_to_an_outside_broker(machines, broker, found):
    hub, node = machines
    hub.plug("eth0", "192.168.8.2", node, "192.168.8.50")
    assert hub.start_python(OUTSIDE, broker).stdout.readline() == "up\n"
    assert node.python(FIND, "pfahler", 60) == found


def test_announcing_outlives_any_fault_and_says_so_once(monkeypatch, caplog):
    looks = []
    monkeypatch.setattr(discovery, "LOOK_EVERY_S", 0.001)
    monkeypatch.setattr(discovery, "_served", lambda host: looks.append(host) or 1 / 0)
    with discovery.announce("pfahler", 1883, 8080, "0.0.0.0"):
        until(lambda: len(looks) > 3, "more looks")
    assert caplog.text.count("ZeroDivisionError") == 1


def test_on_windows_adapters_go_by_their_description(monkeypatch):
    adapters = [
        ifaddr.Adapter(f"{{{number}}}", name, [ifaddr.IP(address, 24, name)])
        for number, (name, address) in enumerate(
            [
                ("Hyper-V Virtual Ethernet Adapter", "172.20.0.1"),
                ("Cisco AnyConnect VPN Miniport", "10.9.0.4"),
                ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
                ("Intel(R) Wi-Fi 6 AX201 160MHz", "192.168.8.2"),
            ]
        )
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert discovery.lan_address() == "192.168.8.2"
