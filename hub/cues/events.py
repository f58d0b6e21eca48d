"""Which cues a batch of inputs calls for.

An event counts only as it is first decided. A repeat is no new line, and a restart decides nothing again,
so neither comes this way.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from hub.referee.timeline import Revision
from hub.storage.entry import Entry
from props.gamefile import GameFile
from props.gamefile.cues import Cue
from props.protocol import STALE_VERDICT_S


def is_fresh(t: float, now: float) -> bool:
    """Return whether an event at `t` is recent enough for a cue. The limit is that of a node's own flash."""
    return now - t <= STALE_VERDICT_S


def node_of(entry: Entry) -> str | None:
    """Return the node at which an input happened."""
    if entry.sender.startswith("node:"):
        return entry.sender.removeprefix("node:")
    return _named(entry, "node")


def called_for(setup: GameFile, revision: Revision, now: float) -> Iterator[str]:
    """Yield the id of a cue, once for each event that fires it."""
    alerts = _new_alerts(revision, now)
    for cue_id, cue in setup.cues.items():
        if cue.verdict:
            yield from [cue_id] * _count_verdicts(setup, cue, revision, now)
        if cue.puzzle:
            yield from [cue_id] * _count_solved(cue, revision, now)
        yield from (cue_id for code in alerts if code in cue.alert)


def _count_verdicts(setup: GameFile, cue: Cue, revision: Revision, now: float) -> int:
    new = [entry for entry in revision.new if _follows(setup, cue, entry)]
    # A death that the glove reports a moment late takes the place of the one that was entered by hand.
    replaced = sum(
        not entry.void and _follows(setup, cue, was) and not _follows(setup, cue, entry)
        for was, entry in revision.revised
    )
    return sum(is_fresh(entry.t, now) for entry in new[replaced:])


def _count_solved(cue: Cue, revision: Revision, now: float) -> int:
    """Count the fresh lines that solve one of the cue's puzzles, unless they only solve it sooner."""
    before = {puzzle for was, entry in revision.revised if not entry.void for puzzle in _solved(was)}
    fresh = (entry for entry in revision.new if is_fresh(entry.t, now))
    return sum(not (_solved(entry) - before).isdisjoint(cue.puzzle) for entry in fresh)


def _solved(entry: Entry) -> set[str]:
    return set((entry.verdict.detail or {}).get("solved", ()))


def _follows(setup: GameFile, cue: Cue, entry: Entry) -> bool:
    if entry.verdict.code not in cue.verdict:
        return False
    # A door's node has the door's own id.
    door = _named(entry, "door") or _named(entry, "on") or node_of(entry)
    return (
        (not cue.node or node_of(entry) in cue.node)
        and (not cue.door or door in cue.door)
        and (not cue.player or not _players(setup, entry).isdisjoint(cue.player))
    )


def _players(setup: GameFile, entry: Entry) -> set[str]:
    """Whom an input names, or whose badge was tapped; failing that, whose state it changed."""
    named = (
        _named(entry, "player") or _named(entry, "tag") or setup.tag_owners.get(entry.input.get("uid", ""))
    )
    if named is not None and named in setup.players:
        return {named}
    return {change.key for change in entry.changes}


def _named(entry: Entry, field: str) -> str | None:
    value = entry.input.get(field)
    return value.lower() if isinstance(value, str) else None


def _new_alerts(revision: Revision, now: float) -> list[str]:
    """Return the codes of the new alerts. A late report raises the old ones again, and those do not count."""
    if any(entry.input["do"] == "undo" for entry in revision.new):
        return []
    old = Counter(subject for subject, _, _ in _raised(revision.before))
    codes = []
    for subject, code, t in _raised(revision.after):
        old[subject] -= 1
        if old[subject] < 0 and is_fresh(t, now):
            codes.append(code)
    return codes


def _raised(entries: Iterable[Entry]) -> Iterator[tuple[str, str, float]]:
    for entry in entries:
        for change in entry.changes:
            if change.table == "alerts" and change.new is not None:
                yield change.key.rpartition(":")[0], change.new.code, change.new.t
