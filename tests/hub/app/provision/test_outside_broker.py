import hashlib
import json
import re
import shutil
import ssl
import subprocess
from base64 import b64decode
from dataclasses import replace

import pytest

from hub.mqtt.broker.rights import rabbitmq_definitions
from props.broker import BrokerAddress
from props.protocol import Topics
from tests.hub.mqtt.broker.peer import Peer, admitted
from tests.mosquitto import Mosquitto
from tests.parts import free_port, need

PASSWORD, IN_A_URL = 'p@ss/"$HOME" #1', "p%40ss%2F%22%24HOME%22%20%231"


def test_a_mosquitto_with_tls_set_up_from_the_written_files_keeps_nodes_apart(organiser, certificates):
    port, theirs = free_port(), organiser.bundles / "outside-broker"
    url = f"mqtts://referee:{IN_A_URL}@127.0.0.1:{port}"
    said = organiser.provisions("--ca-file", certificates / "ours.pem", PFAHLER_BROKER=url)
    subprocess.run([need("mosquitto_passwd"), "-b", theirs / "passwords", "referee", PASSWORD], check=True)

    bundle = organiser.bundles / "node-wand"
    assert IN_A_URL not in said + (bundle / "node.toml").read_text()
    assert f"PFAHLER_BROKER={url}\n" in (organiser.bundles / "hub/hub.env").read_text()
    assert f"wand,{organiser.secret_store.secret('nodes', 'wand')}\n" in (theirs / "logins.csv").read_text()
    # Where the installer would have put it.
    settings = bundle / "node.toml"
    settings.write_text(settings.read_text().replace("/etc/pfahler/ca.pem", "ca.pem"))
    wand, hub = organiser.login_of("wand"), BrokerAddress.parse(url, organiser.bundles / "hub/ca.pem")

    with Mosquitto(
        f"certfile {certificates / 'broker.pem'}",
        f"keyfile {certificates / 'broker.key'}",
        f"password_file {theirs / 'passwords'}",
        f"acl_file {theirs / 'rights'}",
        "allow_anonymous false",
        port=port,
    ):
        with Peer(hub) as referee, Peer(wand) as node:
            referee.listen("#")
            node.say("pfahler/nodes/glove/report", "pfahler/nodes/wand/report")
            referee.say("the-end")
            assert referee.heard_before("the-end") == ["pfahler/nodes/wand/report"]
        assert not admitted(replace(wand, user=None))
        with pytest.raises(ssl.SSLCertVerificationError):
            Peer(replace(wand, ca_file=certificates / "theirs.pem"))


def test_rabbitmq_is_given_the_hubs_login_and_each_nodes_own_topics(organiser):
    organiser.provisions(PFAHLER_BROKER=f"mqtt://referee:{IN_A_URL}@broker.local")
    written = json.loads((organiser.bundles / "outside-broker/rabbitmq.json").read_text())
    hashes = {user["name"]: b64decode(user["password_hash"]) for user in written["users"]}
    for user, password in (("referee", PASSWORD), ("wand", organiser.secret_store.secret("nodes", "wand"))):
        assert hashes[user][4:] == hashlib.sha256(hashes[user][:4] + password.encode()).digest()
    reads = {right["user"]: right["read"] for right in written["topic_permissions"]}
    assert reads.keys() == hashes.keys()
    topics = ["pfahler.nodes.wand.state", "pfahler.nodes.glove.state", "pfahler.nodes.*.state"]
    assert [topic for topic in topics if re.search(reads["wand"], topic)] == topics[:1]
    assert all(re.search(reads["referee"], topic) for topic in topics)


@pytest.mark.parametrize(
    ("client_id", "is_mirrored", "expires"),
    [
        ("pfahler-hub-0123456789", True, True),
        ("door-101-9c41e07ab2d3", True, True),
        ("door-101-9c41e07ab2d3-12", False, True),
        ("my-own-prop", True, False),
    ],
)
def test_rabbitmq_mirrors_the_queue_of_a_client_that_keeps_its_id(client_id, is_mirrored, expires):
    policies = json.loads(rabbitmq_definitions(Topics(), {"referee": "x"}, "referee"))["policies"]
    for queue in (f"mqtt-subscription-{client_id}qos{qos}" for qos in (0, 1)):
        matching = [policy for policy in policies if re.search(policy["pattern"], queue)]
        rules = max(matching, key=lambda policy: policy["priority"])["definition"]
        assert ("ha-mode" in rules, "expires" in rules) == (is_mirrored, expires)


@pytest.mark.parametrize(
    "saved",
    [
        lambda pem, key: pem.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda pem, key: f"Größe: 256\n{key}{pem}".encode(),
        lambda pem, key: ssl.PEM_cert_to_DER_cert(pem),
    ],
    ids=["from Windows", "with its private key", "DER"],
)
def test_only_the_certificate_goes_to_the_pis_however_it_was_saved(organiser, certificates, tmp_path, saved):
    pem = (certificates / "ours.pem").read_text()
    (tmp_path / "ca.crt").write_bytes(saved(pem, (certificates / "ours.key").read_text()))
    organiser.provisions("--broker", "mqtts://broker.local", "--ca-file", tmp_path / "ca.crt")
    assert (organiser.bundles / "node-wand/ca.pem").read_text() == pem


@pytest.mark.parametrize(
    ("broker", "file", "complaint"),
    [
        ("mqtts://broker.local", "ours.key", "no certificate"),
        ("mqtts://broker.local", "empty", "no certificate"),
        ("mqtts://broker.local", "missing", "No such file"),
        ("mqtt://broker.local", "ours.pem", "mqtts://"),
    ],
)
def test_a_certificate_that_cannot_serve_is_explained(
    organiser, certificates, tmp_path, broker, file, complaint
):
    folder = shutil.copytree(certificates, tmp_path / "certificates")
    (folder / "empty").touch()
    result = organiser.tries("--broker", broker, "--ca-file", folder / file)
    assert result.exit_code == 2
    assert complaint in result.output
