"""Who may log in at the hub's Mosquitto and use which topics, written as the files that it reads."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping

from hub.storage.secret_store import SecretStore
from props.protocol import NODE_ID, NODE_READS, NODE_WRITES, Topics

# A node logs in under its id, and no id holds an underscore.
HUB_USER = "pfahler_hub"
GUEST_USER = "pfahler_guest"

# Mosquitto's own default. The passwords are 128 random bits, so more rounds would only slow a login.
ROUNDS = 101
SALT_BYTES = 12

MIRRORED: dict[str, object] = {"ha-mode": "all", "ha-promote-on-shutdown": "always"}
# The queue of a client id that is used no more would fill for ever.
EXPIRING: dict[str, object] = {"expires": 30_000}


def hub_password(secret_store: SecretStore) -> str:
    return secret_store.secret("staff", "broker")


def guest_password(secret_store: SecretStore) -> str:
    """Return the password for Home Assistant, and for the lamps and flows that follow cues."""
    return secret_store.secret("staff", "broker-guest")


def logins(secret_store: SecretStore) -> dict[str, str]:
    """Return each login's password. Nodes that the game does not list are let in, to be adopted."""
    nodes = {
        name: password for name, password in secret_store.known("nodes").items() if NODE_ID.fullmatch(name)
    }
    return {HUB_USER: hub_password(secret_store), GUEST_USER: guest_password(secret_store), **nodes}


def password_file(passwords: Mapping[str, str]) -> str:
    return "".join(f"{user}:{_hashed(password)}\n" for user, password in passwords.items())


def acl_file(
    topics: Topics, users: Iterable[str], hub: str | None = HUB_USER, anonymous: bool = False
) -> str:
    # Rules above the first user are for clients with no name.
    lines = ["topic readwrite #"] if anonymous else []
    rules = {user: _rules(topics, user) for user in users}
    if hub is not None:
        rules[hub] = ["readwrite #"]
    for user, its_rules in rules.items():
        lines += [f"user {user}", *(f"topic {rule}" for rule in its_rules), ""]
    return "\n".join(lines) + "\n"


def rabbitmq_definitions(topics: Topics, passwords: Mapping[str, str], hub: str | None) -> str:
    """Return the same logins and rights, as the JSON that `rabbitmqctl import_definitions` reads."""

    def pattern(user: str, access: str) -> str:
        rules = (rule.split() for rule in _rules(topics, user))
        # RabbitMQ writes a topic with dots.
        allowed = (re.escape(topic.replace("/", ".")) for kind, topic in rules if kind == access)
        return ".*" if user == hub else f"^({'|'.join(allowed)})$"

    # A guest's rights are all but the nodes' topics, which a wildcard subscription would get round.
    users = [user for user in passwords if user != GUEST_USER]
    own_queues = "^(mqtt-subscription-.*|amq\\.topic)$"
    definitions = {
        "vhosts": [{"name": "/"}],
        "users": [
            {
                "name": user,
                "password_hash": _rabbit_hash(passwords[user]),
                "hashing_algorithm": "rabbit_password_hashing_sha256",
                "tags": "",
            }
            for user in users
        ],
        "permissions": [
            {"user": user, "vhost": "/", **dict.fromkeys(("configure", "write", "read"), own_queues)}
            for user in users
        ],
        "topic_permissions": [
            {"user": user, "vhost": "/", "exchange": "amq.topic"}
            | {it: pattern(user, it) for it in ("write", "read")}
            for user in users
        ],
        "policies": [
            # A client whose member has died asks another for the same queue, which must have outlived it.
            _rabbit_policy("pfahler", ".*", 0, MIRRORED),
            # The hub takes a new id each time, and a node of the first release at each boot.
            # If the hub's queue were lost, RabbitMQ would drop every node that had just sent to it.
            _rabbit_policy("pfahler-own", ".*-[0-9a-f]{10,12}", 1, MIRRORED | EXPIRING),
            # Later nodes take one whenever they need it, which spares them the cost of mirrors.
            _rabbit_policy("pfahler-node", ".*-[0-9a-f]{12}-[0-9]{1,9}", 2, EXPIRING),
        ],
    }
    return json.dumps(definitions, indent=1) + "\n"


def _rabbit_policy(
    name: str, client_id: str, priority: int, rules: Mapping[str, object]
) -> dict[str, object]:
    which = {"vhost": "/", "name": name, "pattern": f"^mqtt-subscription-{client_id}qos[01]$"}
    return {**which, "apply-to": "queues", "priority": priority, "definition": rules}


def _rabbit_hash(password: str) -> str:
    salt = hashlib.sha256(f"salt:{password}".encode()).digest()[:4]
    return b64encode(salt + hashlib.sha256(salt + password.encode()).digest()).decode()


def _rules(topics: Topics, user: str) -> list[str]:
    if user == GUEST_USER:
        # A cue may name any topic. A door's state says which keys fit it, so guests never see one.
        return [f"deny {topics.node('+', '#')}", "read #", "write homeassistant/status"]
    return [
        *(f"write {topics.node(user, leaf)}" for leaf in NODE_WRITES),
        *(f"read {topics.node(user, leaf)}" for leaf in NODE_READS),
        f"read {topics.hub_status}",
    ]


def _hashed(password: str) -> str:
    # The same salt each time, so that a file whose logins are unchanged need not be written again.
    salt = hashlib.sha256(f"salt:{password}".encode()).digest()[:SALT_BYTES]
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, ROUNDS)
    return f"$7${ROUNDS}${b64encode(salt).decode()}${b64encode(digest).decode()}"
