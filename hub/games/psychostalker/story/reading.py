"""What one entry of the journal says, beside the game just after it."""

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.rules.tables import Change
from hub.storage.entry import Entry


def played(game: ChaseRound) -> float:
    return round(game.played, 3)


def net_changes(entry: Entry) -> list[Change]:
    """Return one change for each row: from how the input found it to how it left it."""
    rows: dict[tuple[str, str], Change] = {}
    for change in entry.changes:
        rows[change.table, change.key] = rows.get((change.table, change.key), change)._replace(new=change.new)
    return list(rows.values())


def last_holder(entry: Entry, game: ChaseRound, prop: str | None) -> str | None:
    """Return who had a prop in hand before this input."""
    olds = (c.old for c in entry.changes if (c.table, c.key) == (game.spots.name, prop))
    old = next(olds, None)
    return old.holder if old else None


def dropping_zombie(entry: Entry, game: ChaseRound) -> str | None:
    player = actor(entry, game) if entry.verdict.code == "dropped" else None
    return player if player and game.people[player].role == "zombie" else None


def door_of(entry: Entry, game: ChaseRound) -> str | None:
    door = str(entry.input.get("door") or entry.input.get("node")).lower()
    return door if door in game.setup.doors else None


def actor(entry: Entry, game: ChaseRound) -> str | None:
    """Return the player whom an input names, or whose badge or sign was tapped."""
    given, setup = entry.input, game.setup
    named = str(
        given.get("player") or given.get("tag") or setup.tag_owners.get(given.get("uid", ""), "")
    ).lower()
    player = setup.props[named].owner if named in setup.props else named
    return player if player in game.people else None


def stalker_of(entry: Entry, game: ChaseRound) -> str:
    """Return the stalker of a kill, a hit or a touch that counted."""
    return str((entry.verdict.detail or {}).get("stalker") or game.stalker)


def thrower_of(entry: Entry, game: ChaseRound) -> str | None:
    """Whose weapon it was in a hit: the player named, or the one who had claimed it."""
    claimed = {c.key: c.old.victim for c in entry.changes if c.table == game.claims.name and c.old}
    if "claim" in entry.input:
        return claimed.get(entry.input["claim"].lower())
    # The glove's button names nobody, and answers a claim as well as a confirmation does.
    return actor(entry, game) or (next(iter(claimed.values())) if len(claimed) == 1 else None)


def bearer_of_wand(game: ChaseRound) -> str | None:
    return game.spots[game.venue.wand].holder if game.venue.wand else None
