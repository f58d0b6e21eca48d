"""A card from `pfahler flash --card`, through its first boot on a scratch root with no internet."""

import pytest

from nodes import config
from props.programs import linux_program
from tests.deploy.pi import Pi
from tests.hub.app.provision.organiser import Organiser
from tests.hub.app.provision.plugged import imaged_card
from tests.hub.app.provision.test_flash import flash
from tests.mosquitto import Mosquitto
from tests.nodes.played_hub import PlayedHub
from tests.parts import until

SYSTEM = ("python3-gpiozero", "python3-lgpio", "python3-spidev")
RADIO = "var/lib/NetworkManager/NetworkManager.state"
IMAGERS_OWN = (
    " cfg80211.ieee80211_regdom=DE systemd.run=/boot/firstrun.sh systemd.run_success_action=reboot"
    " systemd.unit=kernel-command-line.target"
)


@pytest.fixture
def organiser(tmp_path):
    return Organiser(tmp_path)


def first_boot(pi):
    return pi.run("sh", pi.root / "boot/firmware/pfahler/first-boot.sh", "--root", pi.root).returncode


@pytest.mark.slow
def test_the_first_boot_makes_a_node_that_runs_and_leaves_no_password_on_the_boot_partition(
    organiser, tmp_path
):
    pi = Pi(tmp_path)
    pi.has_packages(*SYSTEM)
    card = imaged_card(pi.root / "boot/firmware")
    pi.write(RADIO, "[main]\nWirelessEnabled=false\n")
    before = (card / "cmdline.txt").read_text()
    for node in "wand", "door-101":
        result = flash(organiser, node, "--card", card, "--wifi", "night", "--country", "us", "--door-switch")
        assert result.exit_code == 0, result.output
    assert (card / "cmdline.txt").read_text().count("systemd.run=/boot/firmware/pfahler/first-boot.sh") == 1

    assert first_boot(pi) == 0, pi.read("boot/firmware/pfahler-first-boot.txt")
    assert (card / "cmdline.txt").read_text() == f"cfg80211.ieee80211_regdom=US {before}"
    assert {path.name for path in card.iterdir()} == {"cmdline.txt", "config.txt", "pfahler-first-boot.txt"}
    assert "dtparam=spi=on" in pi.read("boot/firmware/config.txt")
    assert pi.read(RADIO) == "[main]\nWirelessEnabled=true\n"
    assert "psk=it's" in pi.read("etc/NetworkManager/system-connections/pfahler.nmconnection")
    assert pi.verifies("pfahler-node.service") == (0, [])
    settings = config.load(pi.root / "etc/pfahler/node.toml")
    assert (settings.id, settings.wiring.door_switch) == ("door-101", True)
    assert settings.password == organiser.secret_store.known("nodes")["door-101"]

    assert list(pi.lent.iterdir()) == []
    assert pi.run(pi.root / "opt/pfahler/node/bin/python", "-c", "import zeroconf").stdout == ""
    with Mosquitto() as broker, PlayedHub(broker.address) as hub:
        here = ["--id", "door-101", "--broker", broker.url, "--data", pi.root / "tmp"]
        with pi.start(pi.root / "usr/local/bin/pfahler-node", "run", "--virtual", *here) as node:
            try:
                assert until(lambda: hub.statuses)[0]["version"] == linux_program().version
            finally:
                node.terminate()


def test_a_first_boot_that_fails_says_why_on_the_card_and_is_not_repeated(organiser, tmp_path):
    pi = Pi(tmp_path)
    card = imaged_card(pi.root / "boot/firmware", IMAGERS_OWN)
    assert flash(organiser, "wand", "--card", card, "--wifi", "night").exit_code == 0
    runs = [word for word in (card / "cmdline.txt").read_text().split() if word.startswith("systemd.run=")]
    assert runs == ["systemd.run=/boot/firstrun.sh", "systemd.run=/boot/firmware/pfahler/first-boot.sh"]
    assert first_boot(pi) == 2
    assert "lacks python3-gpiozero" in (card / "pfahler-first-boot.txt").read_text()
    assert "systemd" not in (card / "cmdline.txt").read_text()


def test_a_card_that_knows_no_country_is_refused_and_left_as_it_was(organiser, tmp_path):
    card = imaged_card(tmp_path / "bootfs")
    result = flash(organiser, "wand", "--card", card, "--wifi", "night")
    assert (result.exit_code, "knows its country" in result.output) == (2, True)
    assert {path.name for path in card.iterdir()} == {"cmdline.txt", "config.txt"}
