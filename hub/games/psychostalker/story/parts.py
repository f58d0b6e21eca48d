"""A line for each player: in words, and along the clock."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.story.moments import Moment
from hub.games.psychostalker.story.reading import dropping_zombie, played
from hub.games.psychostalker.story.wording import listed, lying_in, some, times
from hub.rules.game import ONLY
from hub.rules.telling import clock
from hub.rules.verdict import sentence
from hub.storage.entry import Entry


class Spell(NamedTuple):
    state: str
    """victim, escaped, zombie, stalker, retreating or gone."""
    since: float
    where: str


class Part(NamedTuple):
    id: str
    name: str
    fate: str
    """The last state, or `slain`."""
    won: bool
    line: str
    spells: list[Spell]
    moments: list[Moment]


class Cast:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._spells: defaultdict[str, list[Spell]] = defaultdict(list)
        self._rooms: defaultdict[str, set[str]] = defaultdict(set)
        self._moved: Counter[str] = Counter()

    def note(self, entry: Entry, game: ChaseRound) -> None:
        changed = {change.key for change in entry.changes if change.table == game.people.name}
        for player in sorted({*changed, *game.venue.stalkers} if self._spells else game.people):
            self._follow(game, player)
        if zombie := dropping_zombie(entry, game):
            self._moved[zombie] += 1

    def parts(self, game: ChaseRound, moments: list[Moment]) -> list[Part]:
        result = game.results.get(ONLY)
        parts = []
        for player, spells in self._spells.items():
            hunts = any(spell.state == "stalker" for spell in spells)
            own = [m for m in moments if player == (m.stalker if hunts else m.player)]
            fate = "slain" if hunts and any(m.kind == "slain" for m in own) else spells[-1].state
            deeds = _hunt(own, fate) if hunts else self._life(game, player, own)
            line = " ".join(f"{sentence(told)}." for told in deeds)
            won = result is not None and player in result.winners
            parts.append(Part(player, self._names[player], fate, won, line, spells, own))
        return sorted(parts, key=lambda part: (part.spells[0].state != "stalker", part.name.casefold()))

    def _follow(self, game: ChaseRound, player: str) -> None:
        person = game.people.get(player)
        state: str = person.role if person else "gone"
        if state == "gone" and player not in self._spells:
            return
        where = ""
        if person:
            self._names[player], where = game.who(player), lying_in(game, person.at)
            if player in game.slain:
                state = "gone"
            elif game.retreat_of(player):
                state = "retreating"
            elif state == "victim" and person.escaped:
                state, where = "escaped", f"through {game.which(person.left_by or '')}"
            if person.role == "victim" and game.setup.places[person.at].kind == "room":
                self._rooms[player].add(person.at)
        spells = self._spells[player]
        if not spells or spells[-1].state != state:
            spells.append(Spell(state, played(game), where))

    def _life(self, game: ChaseRound, player: str, moments: list[Moment]) -> Iterator[str]:
        done = Counter(moment.kind for moment in moments)
        clues = sum(reading.player == player for reading in game.readings.values())
        deeds = [
            f"{verb} {some(count, noun)}"
            for verb, count, noun in (
                ("searched", len(self._rooms[player]), "room"),
                ("read", clues, "clue"),
                ("found", done["key"], "key"),
                ("unlocked", done["unlock"], "door"),
            )
            if count
        ]
        deeds += [f"hit the stalker {times(done['hit'])}"] * bool(done["hit"])
        deeds += ["carried the wand"] * bool(done["wand"])
        if deeds:
            yield listed(deeds)
        spells = self._spells[player]
        if turns := [_turn(was, spell) for was, spell in pairwise(spells)]:
            yield ", then ".join(turns)
        if self._moved[player]:
            yield f"as a zombie, moved {some(self._moved[player], 'prop')}"
        if done["slain"]:
            yield f"slew {some(done['slain'], 'stalker') if game.has_several_stalkers else 'the stalker'}"
        elif spells[-1].state == "victim":
            yield "was still alive at the end"


def _hunt(moments: list[Moment], fate: str) -> Iterator[str]:
    kills = [moment.at for moment in moments if moment.kind == "death"]
    hits = sum(moment.kind == "hit" for moment in moments)
    first = f", {'the first ' * (len(kills) > 1)}at {clock(kills[0])}" if kills else ""
    yield f"killed {some(len(kills), 'victim') if kills else 'nobody'}{first}"
    yield f"was driven back {times(hits)}" if hits else "was never hit"
    if fate in ("slain", "gone"):
        yield "fell to the wand" if fate == "slain" else "left the game"


def _turn(was: Spell, spell: Spell) -> str:
    at = clock(spell.since)
    if spell.state == "zombie":
        return f"died {spell.where} at {at}"
    if spell.state == "gone":
        return f"left the game at {at}"
    if was.state == "victim":
        return f"escaped {spell.where} at {at}"
    return f"was back in the game at {at}"
