"""The item sheet: a row for each item, with its owner or its hiding place."""

from hub.games.ship.model import Voyage, is_reserved
from hub.games.ship.roster.remarks import on_items
from hub.roster.cells import paragraphs, whole_number, yes_no
from hub.roster.kinds import Column, Entry, Reading, SheetKind
from hub.roster.matching import overlay, same
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile.fields import Document, free_id, id_from

NOBODY = ("nobody", "no one", "gm", "gms", "staff", "central", "unowned")
ENVELOPES = {
    "person": ("person", "on person", "carried"),
    "room": ("room", "in room", "cabin"),
    "safe": ("safe", "in the safe", "the safe"),
}
ENDLESS = ("unlimited", "infinite", "∞")


def new_item_id(name: str, taken: set[str]) -> str:
    """Make an id from a name, and add it to `taken`."""
    stem = id_from(name) or "thing"
    taken.add(made := free_id(f"my-{stem}" if is_reserved(stem) or is_reserved(f"{stem}-2") else stem, taken))
    return made


def _figure(cell: str) -> int:
    """Read a whole number from a column that is mostly empty, with no note about its blanks."""
    return whole_number(cell)


def _uses(cell: str) -> int | None:
    return None if cell.lower() in ENDLESS else whole_number(cell)


def _loose(name: str) -> str:
    """Return a name without case or punctuation, so that "Mr. Pruitt" is "mr pruitt"."""
    return " ".join("".join(c if c.isalnum() else " " for c in same(name)).split())


class _Owners:
    """Finds a player by the character's name, or else by the id or the player's name."""

    def __init__(self, game: Voyage) -> None:
        self._names = [player.name for player in game.players.values()]
        self._ways: list[dict[str, list[str]]] = [{}, {}, {}]
        for player_id, player in game.players.items():
            for way, name in zip(self._ways, (player.name, player_id, player.played_by), strict=True):
                way.setdefault(_loose(name or ""), []).append(player_id)

    def find(self, cell: str) -> str | None:
        """Return a player's id, or None for a cell such as "GM". Raises InvalidInputError otherwise."""
        found = next((way[_loose(cell)] for way in self._ways if _loose(cell) and _loose(cell) in way), [])
        if len(found) > 1:
            raise InvalidInputError(
                f"{quoted(cell)} could be {' or '.join(found[:5])}. Write one of those ids."
            )
        if found or _loose(cell) in NOBODY:
            return next(iter(found), None)
        near = [name for name in self._names if set(_loose(cell).split()) <= set(_loose(name).split())]
        hint = f"Did you mean {quoted(near[0])}?" if len(near) == 1 else suggestion(cell, self._names)
        raise InvalidInputError(
            f"there is no passenger {quoted(cell)}. {hint} Import the cast before its items."
        )


def _prepare(game: Voyage, reading: Reading) -> None:
    """Find each row's owner. A row is the item of that name which its owner has, before any other."""
    owners = _Owners(game)
    known: dict[tuple[str | None, str], list[str]] = {}
    for item_id, item in game.items.items():
        known.setdefault((item.owner, same(item.name or item_id.replace("-", " "))), []).append(item_id)
    taken = {*game.items, *game.players}
    for entry in list(reading.entries):
        if "owner" in entry.facts:
            try:
                entry.facts["owner"] = owners.find(entry.facts["owner"])
            except InvalidInputError as error:
                reading.problems.append(f"line {entry.line}: owner: {error}")
                reading.entries.remove(entry)
        name = entry.facts.get("name", "")
        if not entry.id and (fitting := known.get((entry.facts.get("owner"), same(name)))):
            entry.id = fitting.pop(0)
        elif not entry.id and (
            is_reserved(id_from(name)) or id_from(name) in ("", "item", "receipt", "letter")
        ):
            entry.id = new_item_id(name, taken)


def _finish(game: Voyage, reading: Reading, patch: Document) -> None:
    """Turn each row's owner and place into the keys `owner`, `in` and `at`."""
    owners = {item_id: item.owner for item_id, item in game.items.items()}
    owners |= {entry.id: _owner_of(entry, owners.get(entry.id)) for entry in reading.entries}
    bags = {it: item.name or it for it, item in game.items.items() if item.bag}
    bags |= {it.id: it.facts.get("name", it.id) for it in reading.entries if it.facts.get("bag")}
    bags_by_name = {(owners[bag], _loose(name)): bag for bag in bags for name in (bag, bags[bag])}
    for entry in reading.entries:
        try:
            place = _place(game, entry, owners[entry.id], bags_by_name)
        except InvalidInputError as error:
            reading.problems.append(f"line {entry.line}: {error}")
            place = {"in": "safe"}
        if entry.id not in game.items and place == {"owner": None, "in": "safe", "at": None}:
            name = quoted(entry.facts.get("name", entry.id))
            reading.notes.append(
                f"Line {entry.line}: {name} has no owner, so it waits in the safe for staff."
            )
        patch["items"][entry.id] |= place
    listed = {entry.id for entry in reading.entries}
    for item_id, item in game.items.items():
        if item.in_ in bags and item_id not in listed and owners[item.in_] != item.owner:
            overlay(patch, {"items": {item_id: {"owner": owners[item.in_]}}})


def _owner_of(entry: Entry, owner_so_far: str | None) -> str | None:
    """Return a row's owner. An empty cell keeps the old one, unless the row gives a hiding place."""
    owner: str | None = entry.facts.get("owner", None if _lies_at(entry) else owner_so_far)
    return owner


def _lies_at(entry: Entry) -> str | None:
    at: str = entry.facts.get("at", "")
    return at if at and not any(_loose(at) in words for words in ENVELOPES.values()) else None


def _place(
    game: Voyage, entry: Entry, owner: str | None, bags: dict[tuple[str | None, str], str]
) -> Document:
    # One column, such as Location, may give the envelope of an owned item and the hiding place of another.
    written = entry.facts.get("in") or entry.facts.get("at") or ""
    envelope = next((it for it, words in ENVELOPES.items() if _loose(written) in words), None)
    envelope = envelope or bags.get((owner, _loose(written)))
    had = game.items.get(entry.id)
    if not written and had and had.owner == owner:
        return {}
    if owner is None:
        if written and not envelope:
            return {"owner": None, "in": None, "at": written}
        return {
            "owner": None,
            "in": envelope if envelope not in (None, "person", "room") else "safe",
            "at": None,
        }
    if written and not envelope:
        raise InvalidInputError(
            f"{quoted(written)} is no envelope or bag of its owner's. "
            "Write person, room, safe or a bag's name. Or empty its Owner, if it is to be found there."
        )
    is_as_before = had is not None and had.in_ == (envelope or "person")
    return {"owner": owner, "at": None} | (
        {} if is_as_before else {"in": None if envelope == "person" else envelope}
    )


ITEMS = SheetKind(
    section="items",
    noun="item",
    columns=(
        Column("owner", ("owned by", "belongs to", "holder", "character"), stored=False),
        Column("in", ("kept in", "envelope", "container"), label="Kept in", stored=False),
        Column(
            "at",
            ("lies at", "hidden at", "found at", "location", "where", "place"),
            label="Lies at",
            stored=False,
        ),
        Column("attack", ("atk",), _figure),
        Column("evade", ("evasion",), _figure),
        Column("bonus", ("attack bonus",), _figure),
        Column("uses", ("charges", "doses"), _uses),
        Column("visible", ("must be shown", "shown"), yes_no, "Must be shown"),
        Column("bag", ("is a bag", "is bag"), yes_no),
        Column("attributes", ("description", "text", "back", "effect"), paragraphs),
    ),
    telltales=("owner", "owned by", "lies at", "hidden at", "found at", "kept in", "uses", "must be shown"),
    prepare=_prepare,
    finish=_finish,
    remarks=on_items,
)
