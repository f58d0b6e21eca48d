"""How a journal remembers the game file, so that the next start can tell what was changed in it."""

import hashlib
import json
import secrets
from typing import Any

from hub.rules.forgetting import without_players
from props.gamefile import GameFile, Source
from props.gamefile.edits import diff
from props.gamefile.fields import Document

Seen = dict[str, Any]
"""The file's `digest`, and its `document`.

While the file still lists players whose data was deleted, it has in place of `document`: `remaining`, the
document without them; and `forgotten`, a short hash of each one's id with a `salt`.
"""


def seen(source: Source, before: Seen | None = None) -> Seen:
    """Return what to remember of a file. Players whom `before` has forgotten stay so."""
    document = source.game.document()
    digest = hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
    if before and (hashes := set(before.get("forgotten", ()))):
        gone = {player for player in source.game.players if _hash(before["salt"], player) in hashes}
        return _leaving_out(digest, document, gone, before["salt"])
    return {"digest": digest, "document": document}


def forgetting_all(before: Seen) -> Seen:
    """Return the same memory, with every player in the file forgotten."""
    if not (document := document_in(before)):
        return before
    salt = before.get("salt") or secrets.token_hex(8)
    after = _leaving_out(before["digest"], document, set(document.get("players", ())), salt)
    if "forgotten" not in after:
        return before
    return after | {"forgotten": sorted({*after["forgotten"], *before.get("forgotten", ())})}


def document_in(memory: Seen) -> Document:
    """Return the part of the file that counts. Empty if the journal does not have it."""
    return dict(memory.get("document") or memory.get("remaining") or {})


def changed_since(memory: Seen, on_disk: GameFile, in_hub: GameFile) -> tuple[Document, Document]:
    """Return the file's document, and the patch of what the hub has changed since the two were alike.

    Players whose data was deleted may still be in the file. They are left out of its document.
    """
    kept = document_in(seen(Source("", "", on_disk), memory))
    return kept, diff(document_in(memory) or kept, in_hub.document())


def _leaving_out(digest: str, document: Document, players: set[str], salt: str) -> Seen:
    if not players:
        return {"digest": digest, "document": document}
    hashes = sorted(_hash(salt, player) for player in players)
    return {
        "digest": digest,
        "remaining": without_players(document, players),
        "forgotten": hashes,
        "salt": salt,
    }


def _hash(salt: str, player: str) -> str:
    return hashlib.sha256(f"{salt}/{player}".encode()).hexdigest()[:8]
