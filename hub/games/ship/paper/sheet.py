"""The private pages of a packet: the passage ticket with its sign-in, and the character's sheet."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from hub.games.ship.briefings import PASSENGER
from hub.games.ship.character import LABELS, PROSE
from hub.games.ship.model import ENVELOPE_LABELS, Voyage
from hub.games.ship.money import dollars
from hub.games.ship.paper import artwork
from hub.games.ship.paper.artwork import NAVY
from hub.printing.pen import BOLD, GREY, Box, Pen
from hub.printing.press import Links, bullets, safety_strip
from hub.printing.sheets import FULL, TALL, Card
from hub.printing.typesetting import Line, wrap

TICKET = 240
TYPE_SIZE = 12
SIDE, HEAD, FOOT, HEADING = 30, 44, 22, 28
WIDTH = FULL - 2 * SIDE
LINES_KEPT_WITH_A_HEADING = 2


class Block(NamedTuple):
    """The part of one field that is on one page."""

    heading: str
    lines: list[Line]


def ticket(game: Voyage, links: Links, player_id: str) -> Card:
    return Card("briefing", "players", player_id, FULL, TICKET, partial(_ticket, game, links, player_id))


def character(game: Voyage, player_id: str, items: list[str]) -> Iterator[Card]:
    """Yield the pages of a character's sheet. The first fits under the ticket."""
    for number, blocks in enumerate(_flow(_sections(game, player_id, items))):
        height = TALL if number else TALL - TICKET
        title = game.players[player_id].name + (", continued" if number else "")
        yield Card("sheet", "players", player_id, FULL, height, partial(_page, title, blocks, height))


def _sections(game: Voyage, player_id: str, items: list[str]) -> Iterator[tuple[str, str]]:
    player = game.players[player_id]
    seen = game.visibility.readable(player, "own")
    if player.money and game.visibility.shows("money", "own"):
        seen["money"] = dollars(player.money)
    if facts := [f"{LABELS[key]}: {seen[key]}" for key in LABELS if key in seen and key not in PROSE]:
        yield "In brief", "\n".join(facts)
    yield from ((LABELS[key], seen[key]) for key in PROSE if key in seen)
    yield from seen.get("fields", {}).items()
    if items:
        yield "Where your item cards go", _packing_list(game, items)


def _packing_list(game: Voyage, items: list[str]) -> str:
    """Return a line for each envelope, with the names of the items that are in it."""
    envelopes: dict[str, list[str]] = {key: [] for key in ENVELOPE_LABELS}
    for item_id in items:
        envelopes.setdefault(game.items[item_id].in_, []).append(game.name_of(item_id, "items"))
    return "\n".join(
        f"{ENVELOPE_LABELS.get(key) or game.name_of(key, 'items')}: {'; '.join(names)}"
        for key, names in envelopes.items()
        if names
    )


def _flow(sections: Iterator[tuple[str, str]]) -> list[list[Block]]:
    """Break the headed texts into pages, and return the blocks of each page."""
    pages: list[list[Block]] = []
    room = 0.0
    for heading, text in sections:
        block = None
        for line in wrap(text, WIDTH, TYPE_SIZE):
            step = line.step * TYPE_SIZE
            if room < (step if block else HEADING + LINES_KEPT_WITH_A_HEADING * step):
                room = (TALL if pages else TALL - TICKET) - HEAD - FOOT
                pages.append([])
            if block is None or not pages[-1]:
                block = Block(f"{heading}, continued" if block else heading, [])
                pages[-1].append(block)
                room -= HEADING
            block.lines.append(line)
            room -= step
    return pages


def _page(title: str, blocks: list[Block], height: int, pen: Pen) -> None:
    artwork.frame(pen.canvas, 0, FULL, height)
    pen.text(title, Box(SIDE, height - 38, WIDTH - 130, 22), 17, BOLD, "left", NAVY)
    pen.text(
        "FOR YOUR EYES ONLY", Box(FULL - SIDE - 120, height - 36, 120, 14), 8, align="right", colour=GREY
    )
    y = float(height - HEAD)
    for heading, lines in blocks:
        pen.text(heading.upper(), Box(SIDE, y - 23, WIDTH, 16), 9, BOLD, "left", NAVY)
        pen.rule(SIDE, y - 23, WIDTH, 0.4)
        depth = sum(line.step for line in lines) * TYPE_SIZE
        y -= HEADING + depth
        pen.lines(lines, Box(SIDE, y, WIDTH, depth), TYPE_SIZE)


def _ticket(game: Voyage, links: Links, player_id: str, pen: Pen) -> None:
    player = game.players[player_id]
    artwork.frame(pen.canvas, 0, FULL, TICKET)
    artwork.steamer(pen.canvas, 66, 191, 92)
    pen.text(f"PASSAGE TICKET · {game.title.upper()}", Box(120, 214, 274, 13), 9, colour=NAVY)
    pen.text(player.name, Box(120, 186, 274, 29), 25, BOLD, colour=NAVY)
    stats = f"Attack {player.attack} · Evade {player.evade} · Hit points {player.hp}"
    stats += f" · Resources {player.resources}"
    pen.text(f"Cabin {player.cabin} · {stats}" if player.cabin else stats, Box(112, 172, 286, 15), 10.5, BOLD)
    artwork.flourish(pen.canvas, 206, 167, 370)
    rules = bullets((PASSENGER.aim, *PASSENGER.rules, *_whereabouts(game)))
    pen.text(rules, Box(18, 47, 376, 115), 10.5, align="left", top=True)
    links.sign_in(pen, player_id, Box(398, 62, 118, 152))
    pen.rule(18, 44, FULL - 36, 0.4)
    safety_strip(pen, game.safety, Box(18, 12, FULL - 30, 30))


def _whereabouts(game: Voyage) -> Iterator[str]:
    central = f"Central ({game.central_at})" if game.central_at else "Central"
    for label, spans in ((f"{central} is open", game.central_hours), ("Quiet", game.quiet_hours)):
        if spans:
            yield f"{label}: {', '.join(str(span).capitalize() for span in spans)}."
    if game.central_at and not game.central_hours:
        yield f"Central: {game.central_at}."
