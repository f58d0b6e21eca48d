import configparser
import shutil
from dataclasses import replace

import pytest

from hub.app.provision.carry import carry_secrets
from hub.mqtt.broker import own_broker
from hub.printing import print_game
from hub.storage.secret_store import SecretStore
from props.broker import BrokerAddress
from props.gamefile import read_game
from props.protocol import Topics
from tests.hub.app.provision.organiser import contents, edit
from tests.hub.mqtt.broker.peer import admitted
from tests.parts import ROOT, need, until


def test_each_node_gets_its_id_and_a_password_that_no_other_node_sees(organiser):
    said = organiser.provisions()
    nodes = read_game(organiser.game).game.nodes
    assert {path.name for path in organiser.bundles.iterdir()} == {"hub", *(f"node-{node}" for node in nodes)}
    wand = organiser.node("wand")
    assert (wand.id, wand.broker) == ("wand", None)

    secrets = [
        secret
        for kind in ("nodes", "staff", "players")
        for secret in organiser.secret_store.known(kind).values()
    ]
    bundle = b"".join(path.read_bytes() for path in (organiser.bundles / "node-wand").iterdir())
    assert [secret for secret in secrets if secret.encode() in bundle] == [wand.password]
    assert not any(secret in said for secret in secrets)
    assert not any(mode & 0o077 for mode, *_ in contents(organiser.bundles).values())


def test_a_second_run_writes_the_same(organiser):
    organiser.provisions()
    first = contents(organiser.bundles)
    organiser.provisions()
    assert contents(organiser.bundles) == first


def test_a_spare_and_a_renewed_node_log_in_at_the_hub_that_is_running(organiser):
    need("mosquitto")
    with own_broker(
        organiser.data, "127.0.0.1", 0, Topics(), SecretStore(organiser.data), ["wand"]
    ) as broker:
        here = ("--hub-address", "127.0.0.1", "--broker-port", broker.address.port)
        assert "127.0.0.1 is the Pi itself" in organiser.provisions(*here)
        lost, glove = organiser.login_of("wand"), organiser.login_of("glove")
        assert admitted(lost)

        organiser.provisions(*here, "--spare", "Spare-1", "--renew", "WAND")
        until(lambda: admitted(organiser.login_of("spare-1")), "the spare's login")
        assert admitted(organiser.login_of("wand"))
        assert admitted(glove)
        assert not admitted(lost)


@pytest.mark.parametrize("host", ["192.168.8.2", "hub.local", "fd00::2"])
def test_a_fixed_address_and_a_prefix_reach_both_ends(organiser, host):
    said = organiser.provisions("--hub-address", host, "--broker-port", 1884, "--prefix", "club/night")
    wand = organiser.node("wand")
    assert replace(wand.broker, user=None, password=None) == BrokerAddress(host, 1884)
    assert wand.topics == Topics("club/night")
    assert "--broker-port 1884 --prefix club/night" in (organiser.bundles / "hub/hub.env").read_text()
    assert "--host 0.0.0.0 --broker-port 1884 --prefix club/night" in said


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_wiring_that_was_edited_in_a_bundle_is_kept(organiser, saved):
    organiser.provisions()
    settings = organiser.bundles / "node-door-101/node.toml"
    edit(settings, "readers = 1", "readers = 2")
    edited = settings.read_text() + "\n[pins]\nred = 16  # 17 is bent\n"
    settings.write_bytes(saved(edited))
    organiser.provisions("--hub-address", "192.168.8.2")
    assert settings.read_text().replace('broker = "mqtt://192.168.8.2:1883"\n', "") == edited
    assert organiser.node("door-101").wiring != organiser.node("door-102").wiring


def wifi_of(organiser):
    profile = configparser.ConfigParser()
    profile.read(organiser.bundles / "node-wand/pfahler.nmconnection")
    ssid = bytes(int(byte) for byte in profile["wifi"]["ssid"].split(";")[:-1])
    return ssid.decode(), profile["wifi-security"]["psk"]


@pytest.mark.parametrize(
    ("password", "stored"), [("password", "password"), (" a\\s Tür #;$x ", "\\sa\\\\s\\sTür\\s#;$x\\s")]
)
def test_the_wifi_password_is_not_hashed_since_wpa3_needs_it_whole(organiser, password, stored):
    organiser.provisions("--wifi", "IEEE", typed=f"{password}\n")
    assert wifi_of(organiser) == ("IEEE", stored)


def test_a_wifi_password_cannot_add_lines_to_the_profile(organiser):
    result = organiser.tries("--wifi", "night", PFAHLER_WIFI_PASSWORD="password\n[ipv4]")
    assert (result.exit_code, "on one line" in result.output) == (2, True)


def test_a_networks_name_stays_text_and_goes_when_it_is_no_longer_given(organiser):
    name = " Café;\n[ipv4] ${psk} \\"
    organiser.provisions("--wifi", name, PFAHLER_WIFI_PASSWORD='$(a "b" #c)')
    assert wifi_of(organiser)[0] == name
    organiser.provisions()
    assert not list(organiser.bundles.rglob("*.nmconnection"))


@pytest.mark.parametrize("game", ["small-extended.toml", "ship.toml"])
def test_cards_printed_after_provisioning_fit_the_hubs_pi(organiser, game):
    shutil.copy(ROOT / "tests/games" / game, organiser.game)
    organiser.provisions()
    print_game(read_game(organiser.game).game, organiser.secret_store.secrets, "http://192.168.8.2:8080")
    on_the_pi = SecretStore(organiser.bundles / "hub")
    for kind in "codes", "players", "staff":
        assert on_the_pi.known(kind) == organiser.secret_store.known(kind) != {}


def test_the_hubs_pi_takes_new_secrets_and_keeps_what_it_has_handed_out(tmp_path):
    laptop, pi = SecretStore(tmp_path / "laptop"), SecretStore(tmp_path / "pi")
    for secret_store in laptop, pi:
        secret_store.secret("nodes", "wand")
        secret_store.secret("players", "ana")
    kept = pi.secrets("players", ["ana", "late-comer"])
    laptop.secret("codes", "props/key-gold")
    assert carry_secrets(laptop, pi) == ["ana"]
    assert pi.known("players") == kept
    assert (pi.known("nodes"), pi.known("codes")) == (laptop.known("nodes"), laptop.known("codes"))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--spare", "../etc"], "cannot be a node's id"),
        (["--renew", "wnad"], 'Did you mean "wand"?'),
        (["--hub-address", "192.168.8.2:1883"], "The port goes in --broker-port"),
        (["--hub-address", "192.168.8.256"], "neither an IP address nor a host name"),
        (["--hub-address", ""], "neither an IP address nor a host name"),
        (["--hub-address", "hub.local", "--broker", "mqtt://broker.local"], "Give one of them"),
        (["--broker", "mqtt://a b$c"], "neither an IP address nor a host name"),
        (["--broker", "mqtt://me%0Atopic:x@broker.local"], "line break"),
        (["--broker", "http://broker.local"], "cannot be read"),
        (["--url", 'http://hub" --host "x'], "--url"),
        (["--prefix", "a b"], "prefix"),
        (["--port", "1883"], "Give each its own"),
        (["--wifi", "x" * 33], "1 to 32 bytes"),
        (["--wifi", "night"], "8 to 63 characters"),
    ],
)
def test_a_bad_option_is_explained_and_nothing_is_written(organiser, options, complaint):
    result = organiser.tries(*options, PFAHLER_WIFI_PASSWORD="short")
    assert result.exit_code == 2
    assert complaint in result.output
    assert not organiser.data.exists()


def test_a_folder_of_other_files_is_not_written_into(organiser, tmp_path):
    (tmp_path / "hub").mkdir()
    (tmp_path / "hub/game.toml").write_text("mine")
    result = organiser.tries("--out", tmp_path)
    assert result.exit_code == 2
    assert "is no bundle" in result.output
    assert (tmp_path / "hub/game.toml").read_text() == "mine"
