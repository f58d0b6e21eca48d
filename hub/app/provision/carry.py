"""Run by the hub's installer, as `carry BUNDLE DATA apply|fresh`: brings a bundle's game and secrets in."""

import sys
from pathlib import Path

from hub.referee.source import OnChange, open_round
from hub.storage.rounds import Rounds
from hub.storage.secret_store import Kind, SecretStore
from props.errors import PfahlerError
from props.gamefile import read_game

GAME_FILE = "game/game.toml"
SECRETS_FILE = "secrets.json"
CARRIED: tuple[Kind, ...] = ("staff", "players", "nodes", "codes")


def carry_secrets(bundle: SecretStore, hub: SecretStore) -> list[str]:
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


def carry_game(path: Path, data: Path, on_change: OnChange) -> None:
    """Done here, where someone reads the answer: at start-up, a game that does not fit means no hub."""
    source, rounds = read_game(path), Rounds(data)
    if rounds.current():
        with rounds.locked():
            open_round(rounds, source, on_change).journal.close()


def main() -> None:
    bundle, data = Path(sys.argv[1]), Path(sys.argv[2])
    try:
        carry_game(bundle / GAME_FILE, data, "fresh" if sys.argv[3] == "fresh" else "apply")
        differing = carry_secrets(SecretStore(bundle), SecretStore(data))
    except PfahlerError as error:
        sys.exit(str(error))
    if differing:
        print(
            f"This hub keeps codes of its own for {len(differing)} things ({', '.join(differing[:5])}). "
            "Cards for them that were printed on another machine do not work here: print them from this hub."
        )


if __name__ == "__main__":
    main()
