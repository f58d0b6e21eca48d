"""The real installers, pip, systemd-sysusers and systemctl, on a scratch root."""

import re
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from hub.storage.secret_store import SecretStore
from nodes import config
from props.gamefile import read_game
from tests.deploy.pi import BOOT_SETTINGS, Pi
from tests.hub.app.provision.organiser import Organiser, contents, edit
from tests.mosquitto import Mosquitto
from tests.parts import ROOT, free_port, need

NODE_PACKAGES = ("python3-venv", "python3-gpiozero", "python3-lgpio", "python3-spidev")


@pytest.fixture
def organiser(tmp_path):
    (tmp_path / "Ana's laptop").mkdir()
    return Organiser(tmp_path / "Ana's laptop")


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_shellcheck_has_nothing_against_the_scripts():
    scripts = sorted(ROOT.glob("deploy/*.sh"))
    assert len(scripts) == 5
    result = subprocess.run([need("shellcheck"), "-x", *scripts], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.slow
def test_a_node_is_installed_twice_and_runs(organiser, pi):
    organiser.provisions("--wifi", "night", PFAHLER_WIFI_PASSWORD="sample password")
    bundle = organiser.bundles / "node-wand"
    assert f"--no-install-recommends {' '.join(NODE_PACKAGES)}\n" in pi.installs(bundle)
    assert pi.read("boot/firmware/config.txt").startswith(BOOT_SETTINGS + "\n")
    assert pi.read("boot/firmware/config.txt").endswith("\n[all]\ndtparam=spi=on\n")
    assert "wifi.powersave=2" in pi.read("etc/NetworkManager/conf.d/pfahler-wifi.conf")
    assert "spi:x:989:pfahler-node\ngpio:x:993:pfahler-node\n" in pi.read("etc/group")
    assert (pi.root / "etc/systemd/system/multi-user.target.wants/pfahler-node.service").is_symlink()
    assert (pi.root / "etc/NetworkManager/system-connections/pfahler.nmconnection").stat().st_mode == 0o100600
    settings = pi.root / "etc/pfahler/node.toml"
    assert settings.stat().st_mode == 0o100640
    [group] = re.findall(r"^pfahler-node:x:(\d+):", pi.read("etc/group"), re.MULTILINE)
    assert pi.owner_of(settings) == f"0:{group}"
    assert "Storage=persistent" in pi.read("etc/systemd/journald.conf.d/90-pfahler.conf")
    assert settings.read_text() == (bundle / "node.toml").read_text()
    assert pi.verifies("pfahler-node.service") == pi.verifies("pfahler-wifi.service") == (0, [])

    edit(settings, 'led = "common-cathode"', 'led = "common-anode"')
    pi.has_packages(*NODE_PACKAGES)
    first = contents(pi.root)
    assert "apt-get" not in pi.installs(bundle)
    assert contents(pi.root) == first

    python = pi.root / "opt/pfahler/node/bin/python"
    assert pi.run(python, "-c", "import nodes.cli, zeroconf, gpiozero").stdout == ""
    assert not {"flask", "pydantic", "RPi"} & {path.name for path in pi.lent.iterdir()}
    with Mosquitto() as broker:
        here = ["--config", settings, "--broker", broker.url, "--data", pi.root / "tmp"]
        with pi.start(pi.root / "usr/local/bin/pfahler-node", "run", "--virtual", *here) as node:
            try:
                watch = ["-h", "127.0.0.1", "-p", str(broker.port), "-t", "#", "-v", "-C", "1", "-W", "60"]
                assert pi.run(need("mosquitto_sub"), *watch).stdout.startswith("pfahler/nodes/wand/status")
            finally:
                node.terminate()


@pytest.mark.slow
def test_a_card_becomes_another_node_and_keeps_the_wiring_that_was_put_right_on_it(organiser, pi):
    organiser.provisions()
    pi.write("boot/firmware/config.txt", "dtparam=i2c_arm=on,spi=on\r\n")
    pi.installs(organiser.bundles / "node-wand")
    assert "Pfahler" not in pi.read("boot/firmware/config.txt")
    settings = pi.root / "etc/pfahler/node.toml"
    edit(settings, 'led = "common-cathode"', 'led = "common-anode"')
    wand = config.load(settings)

    glove = organiser.bundles / "node-glove"
    pi.installs(glove)
    now = config.load(settings)
    assert (now.id, now.password, now.wiring) == ("glove", organiser.node("glove").password, wand.wiring)
    assert now.data != wand.data

    edit(glove / "node.toml", "readers = 1", "raeders = 2")
    refused = pi.tries(glove)
    assert refused.returncode == 2
    assert 'Did you mean "readers"?' in refused.stdout
    assert config.load(settings) == now

    edit(glove / "node.toml", "raeders", "readers")
    pi.installs(glove)
    assert config.load(settings).wiring == organiser.node("glove").wiring != now.wiring


@pytest.mark.slow
def test_a_hub_is_installed_twice_and_provisions_from_its_installed_files(organiser, pi):
    sound = organiser.game.with_name("my sounds") / "Tür's $creak.mp3"
    sound.parent.mkdir()
    sound.write_bytes(b"ID3 sample")
    with organiser.game.open("a") as game:
        game.write(
            f'\n[cues]\ncreak = {{ sound = "my sounds/{sound.name}" }}\nlost = {{ sound = "lost.mp3" }}\n'
        )
    assert 'cues.lost.sound: "lost.mp3" is not beside the game file' in organiser.provisions()
    bundle, data = organiser.bundles / "hub", pi.root / "var/lib/pfahler-hub"
    said = pi.installs(bundle)
    assert "--no-install-recommends mosquitto\n" in said
    assert "disable mosquitto.service" in said
    assert pi.read("etc/pfahler/game/game.toml") == organiser.game.read_text()
    assert pi.read(f"etc/pfahler/game/my sounds/{sound.name}") == "ID3 sample"
    assert SecretStore(data).known("nodes") == organiser.secret_store.known("nodes")
    assert pi.verifies("pfahler-hub.service") == (0, [])
    [ids] = re.findall(r"^pfahler-hub:x:(\d+:\d+):", pi.read("etc/passwd"), re.MULTILINE)
    assert pi.owner_of(data) == ids

    first = contents(pi.root)
    pi.installs(bundle)
    assert contents(pi.root) == first

    pfahler, game = pi.root / "usr/local/bin/pfahler", pi.root / "etc/pfahler/game/game.toml"
    again = pi.run(pfahler, "provision", game, "--data", data)
    assert again.returncode == 0, again.stdout
    assert contents(data / "bundles/node-wand") == contents(organiser.bundles / "node-wand")


@contextmanager
def hub_as_systemd_runs_it(pi):
    """The unit's own command, with the paths in this root, on loopback. Gives the hub's greeting."""
    [command] = re.findall(
        r"^ExecStart=(.*)", pi.read("etc/systemd/system/pfahler-hub.service"), re.MULTILINE
    )
    [options] = re.findall(r'^PFAHLER_OPTIONS="(.*)"', pi.read("etc/pfahler/hub.env"), re.MULTILINE)
    words = command.replace("$PFAHLER_OPTIONS", options).replace("0.0.0.0", "127.0.0.1").split()
    notify = f"pfahler-{secrets.token_hex(8)}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{notify}")
        systemd.settimeout(60)
        rooted = [f"{pi.root}{word}" if word.startswith("/") else word for word in words]
        with pi.start(*rooted, NOTIFY_SOCKET=f"@{notify}", WATCHDOG_USEC="30000000") as hub:
            try:
                greeting = hub.stdout.readline()
                assert "round" in greeting, greeting + hub.stdout.read()
                assert [systemd.recv(100), systemd.recv(100)] == [b"READY=1", b"WATCHDOG=1"]
                yield greeting
            finally:
                hub.terminate()
            assert hub.wait() == 0


@pytest.mark.slow
def test_a_hubs_pi_takes_a_changed_game_and_begins_another_only_when_told(organiser, pi):
    need("mosquitto")
    options = (
        "--port",
        free_port(),
        "--broker-port",
        free_port(),
        "--home-assistant",
        "--url",
        "http://hub.local",
    )
    organiser.provisions(*options)
    bundle = organiser.bundles / "hub"
    assert "mosquitto.service" not in pi.installs(bundle)
    with hub_as_systemd_runs_it(pi) as greeting:
        assert "round 1" in greeting

    shutil.copy(ROOT / "tests/games/ship.toml", organiser.game)
    organiser.provisions(*options)
    refused = pi.tries(bundle)
    assert refused.returncode == 2
    assert "add --fresh" in refused.stdout
    edit(pi.root / "etc/pfahler/game/game.toml", 'title = "', 'title = "Changed: ')
    with hub_as_systemd_runs_it(pi) as greeting:
        assert re.match("Changed: .* round 1", greeting)

    pi.installs(bundle, "--fresh")
    with hub_as_systemd_runs_it(pi) as greeting:
        assert greeting.startswith(f"{read_game(organiser.game).game.title}: round 2")


def refusal(pi, bundle):
    before = contents(pi.root)
    result = pi.tries(bundle)
    assert result.returncode == 2
    assert contents(pi.root) == before
    return result.stdout


def test_a_copy_that_was_cut_short_is_refused(organiser, pi):
    organiser.provisions()
    [wheel] = (organiser.bundles / "node-wand").glob("*.whl")
    wheel.write_bytes(wheel.read_bytes()[:1000])
    assert "Copy the whole folder again" in refusal(pi, wheel.parent)


def test_a_machine_that_is_no_pi_is_left_alone(organiser, pi):
    organiser.provisions()
    shutil.rmtree(pi.root / "boot")
    assert "not Raspberry Pi OS" in refusal(pi, organiser.bundles / "node-wand")


def test_someones_own_mosquitto_is_not_switched_off(organiser, pi):
    organiser.provisions()
    pi.write("etc/mosquitto/conf.d/home.conf", "listener 1883\n")
    wanted = pi.root / "etc/systemd/system/multi-user.target.wants"
    wanted.mkdir(parents=True)
    (wanted / "mosquitto.service").symlink_to("../mosquitto.service")
    assert "--broker-port 1884" in refusal(pi, organiser.bundles / "hub")
