"""The voyage in the order of time: one passenger's weekend, or all of it for staff."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from hub.games.ship.rules import diary, mail, views
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.rows import Mailbox
from hub.storage.entry import Entry

# Letters are told from the mail file, which has them as they were delivered.
UNTOLD = {"noted", "read", "sent", "scheduled", "recalled", "dismissed", "declared", "enrolled", "undone"}
# What staff typed, and a verdict leaves out because the feed is on the desk's screen.
ASIDES = {"confide": "text", "plant": "at", "report": "reason"} | dict.fromkeys(
    ("damage", "credit", "debit", "answer", "obtain"), "note"
)


class Happening(NamedTuple):
    t: float
    kind: str
    """`letter`, `secret`, `fight` or `deed`."""
    text: str
    quote: str = ""


def weekend(game: Aboard, player: str) -> list[Happening]:
    """Return what happened to one passenger, in order. It has only what their phone showed."""
    told = [Happening(entry.t, "deed", entry.text) for entry in diary.entries(game, player)]
    told += [
        Happening(it["t"], "secret", "The secret:", it["text"]) for it in views.confidences(game)[player]
    ]
    told += [
        Happening(fought.t, "fight", f"A round of combat. {fought.message}")
        for fought in (game.rounds[str(place)] for place in range(len(game.rounds)))
        if any(part.player == player for part in fought.parts)
    ]
    for key in reversed(mail.newest_first(game, player, game.mailboxes.get(player, Mailbox()).size)):
        letter = views.own_letter(game, player, key)
        if letter["received"]:
            text = f"A letter from {game.name(letter['from'])}" if letter["from"] else "An anonymous letter"
        else:
            reader = game.name(letter["to"]) if letter["to"] else "the unknown writer"
            text = f"You write to {reader}{', anonymously' if letter['anonymous'] else ''}"
        told.append(Happening(letter["t"], "letter", f"{text}:", letter["text"]))
    return sorted(told, key=attrgetter("t"))


def timeline(game: Aboard, lines: Iterable[Entry]) -> list[Happening]:
    """Return all that happened, in order, with the writers of anonymous letters named."""
    told = [
        _of_line(game, line)
        for line in lines
        if (line.verdict.ok or line.verdict.code == "ask_gm") and line.verdict.code not in UNTOLD
    ]
    return sorted([*told, *_letters(game)], key=attrgetter("t"))


def _of_line(game: Aboard, line: Entry) -> Happening:
    given, text, kind = line.input, line.verdict.message, "fight" if line.verdict.code == "fought" else "deed"
    who = game.name(str(given.get("player")).lower())
    if given["do"] == "confide":
        text, kind = f"{who} learns a secret:", "secret"
    elif given["do"] == "plant":
        item = game.items.get((line.verdict.detail or {})["item"])
        text = f"Staff plant {item.name if item else given.get('what') or given['item']}, at:"
    elif given["do"] in ("report", "block"):
        text = f"{who} has {line.verdict.code} the writer of {given['letter']}."
    elif line.verdict.code == "ask_gm":
        text = f"{who} asks for: {given['what']}."
    return Happening(line.t, kind, text, str(given.get(ASIDES.get(given["do"], "")) or ""))


def _letters(game: Aboard) -> Iterator[Happening]:
    """Yield each letter. The copies of one letter to several people count as one."""
    for _, keys in groupby(mail.in_order(game, game.letters), key=lambda key: key.split("-")[1]):
        copies = [game.letters[key] for key in keys]
        first = copies[0]
        readers = ", ".join(game.name(it.reader) + " (held back by a block)" * it.held for it in copies)
        text = f"{game.name(first.writer)} writes{' anonymously' * first.anonymous} to {readers}:"
        yield Happening(first.t, "letter", text, first.text)
