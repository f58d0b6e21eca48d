"""Who may log in at the hub's Mosquitto and use which topics, written as the files that it reads."""

import hashlib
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


def hub_password(secret_store: SecretStore) -> str:
    return secret_store.secret("staff", "broker")


def guest_password(secret_store: SecretStore) -> str:
    """For Home Assistant, and for the lamps and flows that follow cues."""
    return secret_store.secret("staff", "broker-guest")


def logins(secret_store: SecretStore) -> dict[str, str]:
    """Every node that has a password is let in, so that one the game does not list can be adopted."""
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
