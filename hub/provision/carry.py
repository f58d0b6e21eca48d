"""Run by the hub's installer, as `carry BUNDLE DATA`: adds a bundle's secrets to those of the Pi."""

import sys
from pathlib import Path

from hub.keyring import Keyring, Kind
from props.errors import Trouble

SECRETS_FILE = "secrets.json"
CARRIED: tuple[Kind, ...] = ("staff", "players", "nodes", "codes")


def carry(bundle: Keyring, hub: Keyring) -> list[str]:
    """Returns the names whose printed code or sign-in on the hub is not the bundle's.

    A node's password is the bundle's, since the node's own bundle holds it. For the rest the hub's word
    stands: it may have printed a code, or withdrawn the sign-in of a lost phone.
    """
    differing = []
    for kind in CARRIED:
        brought, kept = bundle.known(kind), {} if kind == "nodes" else hub.known(kind)
        taken = set(kept.values())
        new = {name: secret for name, secret in brought.items() if name not in kept and secret not in taken}
        hub.put(kind, new)
        if kind in ("players", "codes"):
            differing += [name for name in brought if hub.known(kind).get(name) != brought[name]]
    return differing


def main() -> None:
    try:
        differing = carry(Keyring(Path(sys.argv[1])), Keyring(Path(sys.argv[2])))
    except Trouble as trouble:
        sys.exit(str(trouble))
    if differing:
        print(
            f"This hub keeps codes of its own for {len(differing)} things ({', '.join(differing[:5])}). "
            "Cards for them that were printed on another machine do not work here: print them from this hub."
        )


if __name__ == "__main__":
    main()
