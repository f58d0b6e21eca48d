"""The cast sheet: a row for each character."""

from collections import Counter
from collections.abc import Iterator

from hub.games.ship.character import LABELS
from hub.games.ship.model import Voyage
from hub.games.ship.roster.items import new_item_id
from hub.games.ship.roster.remarks import on_a_cast
from hub.games.ship.rules.casting import left_behind
from hub.roster.cells import amount, listed, paragraphs, whole_number
from hub.roster.headings import NO_VALUE
from hub.roster.kinds import Column, Entry, Reading, SheetKind
from hub.roster.matching import overlay, same
from props.errors import quoted
from props.gamefile.fields import Document

MOST_IN_A_CELL = 200


def _finish(game: Voyage, reading: Reading, patch: Document) -> None:
    _keep_other_columns(game, reading, patch)
    _make_items(game, reading, patch)
    reading.notes += _who_reads(game, reading, patch)


def _keep_other_columns(game: Voyage, reading: Reading, patch: Document) -> None:
    # A heading keeps the spelling that the game has, and so keeps its readers.
    spellings = {same(heading): heading for player in game.players.values() for heading in player.fields}
    spellings |= {same(heading): heading for heading in game.visibility.fields}
    for entry in reading.entries:
        has = game.players[entry.id].fields if entry.id in game.players else {}
        for written, cell in entry.others.items():
            heading = spellings.setdefault(same(written), " ".join(written.split())[:200].strip())
            if cell.lower() not in NO_VALUE and has.get(heading) != (text := paragraphs(cell).strip()):
                patch["players"][entry.id].setdefault("fields", {})[heading] = text


def _make_items(game: Voyage, reading: Reading, patch: Document) -> None:
    """Give each character what their Items cell names and the game file does not give them yet."""
    owned: Counter[tuple[str | None, str]] = Counter()
    lost: dict[str, list[str]] = {}
    for item_id, item in game.items.items():
        name = same(item.name or item_id.replace("-", " "))
        owned[item.owner, name] += 1
        if item.owner is None and item.in_ == "safe" and not item.bag:
            lost.setdefault(name, []).append(item_id)
    taken = {*game.items, *game.players, *patch["players"]}
    for entry in reading.entries:
        for name in _items_of(entry, reading):
            if owned[entry.id, same(name)]:
                owned[entry.id, same(name)] -= 1
            elif lost.get(same(name)):
                overlay(patch, {"items": {lost[same(name)].pop(): {"owner": entry.id, "in": None}}})
            else:
                overlay(patch, {"items": {new_item_id(name, taken): {"name": name, "owner": entry.id}}})


def _items_of(entry: Entry, reading: Reading) -> list[str]:
    names: list[str] = entry.facts.get("items", [])
    if len(names) > MOST_IN_A_CELL:
        reading.problems.append(f"line {entry.line}: items: there are over {MOST_IN_A_CELL}. Take some out.")
        return []
    return names


def _who_reads(game: Voyage, reading: Reading, patch: Document) -> Iterator[str]:
    """Say who will read the columns that this sheet is the first to fill."""
    changed = [facts for facts in patch["players"].values() if facts]
    sheets = game.players.values()
    public = [
        quoted(label)
        for key, label in LABELS.items()
        if game.visibility.shows(key, "public") and any(key in facts for facts in changed)
        if not any(getattr(player, key) for player in sheets)
    ]
    known = {*game.visibility.fields, *(heading for player in sheets for heading in player.fields)}
    others = dict.fromkeys(it for facts in changed for it in facts.get("fields", ()) if it not in known)
    advice = "Change that under Visibility in the editor's Settings, or under Players on the dashboard."
    if public:
        yield f"Every player can read {' and '.join(public)}. {advice}"
    if others:
        yield f"Only staff can read {', '.join(map(quoted, others))}. {advice}"


def _without(game: Voyage, player_id: str) -> Document:
    """Return the patch for a removed player's items: samples go, and others become lost property."""
    items = left_behind(game, player_id)
    samples = [it for it in items if player_id.startswith("sample-") and it.startswith("sample-")]
    return {"items": items | dict.fromkeys(samples)}


CAST = SheetKind(
    name_headings=("character", "character name", "passenger", "passenger name"),
    person="played_by",
    columns=(
        Column("played_by", ("player", "player name", "real name", "actor")),
        Column("email"),
        Column("faction", ("factions", "group", "team", "allegiance")),
        Column("cabin", ("room",)),
        Column("attack", ("atk",), whole_number),
        Column("evade", ("evasion",), whole_number),
        Column("hp", ("hit points", "health"), whole_number, "Hit points"),
        Column("resources", ("resource",), whole_number),
        Column("money", ("cash", "dollars", "starting money"), amount),
        Column("backstory", ("background", "history", "biography", "bio"), paragraphs),
        Column("goals", ("goal", "objectives", "objective", "aims"), paragraphs),
        Column("secrets", ("secret",), paragraphs),
        Column("items", ("item", "starting items", "inventory", "possessions"), listed, stored=False),
    ),
    keeps_others=True,
    finish=_finish,
    without=_without,
    remarks=on_a_cast,
)
