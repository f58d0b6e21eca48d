"""What must hold after any fault."""

import json
from collections import Counter

from hub.referee.replay import Replay
from hub.rules.lights import light
from hub.storage.backups import Backups, is_sound
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SecretStore


class BrokenPromiseError(Exception):
    """The product has lost, doubled or misshown something."""


def check_kept(data, keys, secrets, round_number):
    """Each key is in a journal once, or held for the game master. Every secret and round is still there.

    Returns the keys that are held.
    """
    rounds, stored, held = Rounds(data), Counter(), set()
    for number in rounds.numbers():
        with rounds.read(number) as journal:
            stored.update(entry.key for entry in journal.entries() if entry.key)
            held.update(report.key for report in journal.held())
    if lost := [key for key in keys if key not in stored and key not in held]:
        raise BrokenPromiseError(f"answered and lost: {lost}")
    if twice := [key for key, count in stored.items() if count > 1]:
        raise BrokenPromiseError(f"counted twice: {twice}")
    if rounds.current() < round_number:
        raise BrokenPromiseError(f"answered and lost: round {round_number}")
    check_secrets(data, secrets)
    return held - stored.keys()


def check_secrets(data, secrets):
    store = SecretStore(data)
    if lost := [name for (kind, name), secret in secrets.items() if store.known(kind).get(name) != secret]:
        raise BrokenPromiseError(f"answered and lost: the secrets of {lost}")


def check_copy(data, copy):
    """A running copy that has caught up has the same lines and verdicts in every round."""
    for number in Rounds(data).numbers():
        with Rounds(data).read(number) as original, Rounds(copy).read(number) as copied:
            if list(original.entries()) != list(copied.entries()):
                raise BrokenPromiseError(f"the running copy of round {number} differs")


def check_backups(data, already_checked):
    for backup in Backups(Rounds(data)).newest_first():
        if (content := hash(backup.path.read_bytes())) not in already_checked:
            already_checked.add(content)
            if not is_sound(backup):
                raise BrokenPromiseError(f"the backup {backup.path.name} is not sound")


def check_replay(referee):
    """The state and every verdict are those of a replay of the journal."""
    entries = list(referee.journal.entries())
    replay = Replay(referee.game.file)
    replay.play("\n".join(json.dumps(entry.as_line()) for entry in entries), "the journal")
    verdicts = [[entry.verdict for entry in each] for each in (entries, replay.entries)]
    if verdicts[0] != verdicts[1] or replay.game.tables != referee.game.tables:
        raise BrokenPromiseError("the state is not that of a replay")


def wrong_lights(game, nodes):
    """The nodes whose light or relay is not what the rules say."""
    return [
        node.name
        for node in nodes
        if (node.showing.get("light"), node.showing["relay"] == "on")
        != (light(game, node.name), bool(game.node_fields(node.name).get("relay")))
    ]
