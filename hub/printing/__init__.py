"""The paper props, as one PDF. This loads reportlab, so import it only to print."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Literal

from reportlab.pdfgen.canvas import Canvas

from hub.printing.pen import Pen
from hub.printing.plain_cards import plain_cards
from hub.printing.poster import posters
from hub.printing.press import Links
from hub.printing.sheets import PAPERS, Card, Row, draw_page, lay_out
from hub.printing.typesetting import look_again
from hub.rules.spec import spec_of
from props.address import pages_url
from props.briefings import safety_lines
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile import GameFile

__all__ = ["PAPERS", "Printout", "print_game"]

Secrets = Callable[[Literal["codes", "players"], Iterable[str]], Mapping[str, str]]

_ONLY_HERE = re.compile(r"https?://(localhost|127\.[0-9.]+|0\.0\.0\.0|\[::1?\])([:/].*)?", re.IGNORECASE)
# Reportlab's fonts are shared, and two documents cannot be made from them at once.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Printout:
    pdf: bytes
    pages: int
    url: str
    warnings: list[str]


def print_game(
    game: GameFile, secrets: Secrets, url: str, paper: str = "letter", only: Iterable[str] = ()
) -> Printout:
    """Return every card, or `only` those of some kinds and ids.

    `secrets` gives the codes and sign-in tokens.
    """
    if paper not in PAPERS:
        raise InvalidInputError(f"There is no paper {quoted(paper)}. {suggestion(paper, PAPERS)}")
    links = Links(pages_url(url), wifi=game.wifi)
    cards = _chosen([*posters(game, links), *_deck(game, links)], only, game)
    links.codes = secrets("codes", [f"{card.section}/{card.id}" for card in cards if card.kind != "poster"])
    links.tokens = secrets("players", [card.id for card in cards if card.is_private])
    pages = lay_out(cards)
    pdf = BytesIO()
    with _one_at_a_time:
        pen = Pen(Canvas(pdf, pagesize=PAPERS[paper], pageCompression=1))
        pen.canvas.setTitle(game.title)
        pen.canvas.setAuthor("Pfahler")
        pen.canvas.setSubject("The paper props")
        pen.canvas.setViewerPreference("PrintScaling", "None")
        for number, (rows, advice) in enumerate(zip(pages, _advice(pages, game), strict=True), 1):
            draw_page(
                pen, rows, paper, f"Page {number} of {len(pages)} · {advice} The codes lead to {links.url}"
            )
        pen.canvas.save()
        if pen.warnings:
            look_again()
    return Printout(pdf.getvalue(), len(pages), links.url, [*_cautions(game, links.url), *pen.warnings])


def coded_things(game: GameFile) -> list[str]:
    """The `section/id` of every card that can be printed with a code, also those not in the game file."""
    return [f"{card.section}/{card.id}" for card in _deck(game, Links(""))]


def _deck(game: GameFile, links: Links) -> Iterable[Card]:
    cards: Iterable[Card] = (spec_of(game.rules).part("cards") or plain_cards)(game, links)
    return cards


def _advice(pages: list[list[Row]], game: GameFile) -> Iterator[str]:
    """Yield what to do with each page."""
    totals = Counter(rows[0][0].packet for rows in pages)
    so_far: Counter[str | None] = Counter()
    for first in (rows[0][0] for rows in pages):
        so_far[first.packet] += 1
        if first.packet:
            name = game.name_of(first.packet, "players")[:30]
            yield f"Packet for {name}, page {so_far[first.packet]} of {totals[first.packet]}."
        else:
            yield "Private: hand each card to its player." if first.is_private else "Print on one side."


def _chosen(cards: list[Card], only: Iterable[str], game: GameFile) -> list[Card]:
    if not cards:
        raise InvalidInputError("This game has nothing to print. Add its players first.")
    known = dict.fromkeys([*(card.kind for card in cards), *(card.id for card in cards)])
    typed = [word.strip().lower() for words in only for word in words.split(",") if word.strip()]
    wanted = {
        word[:-1] if word not in known and word.endswith("s") and word[:-1] in known else word
        for word in typed
    }
    if unknown := sorted(wanted - known.keys()):
        raise InvalidInputError(
            *(f"There is no card for {quoted(word)}. {suggestion(word, known)}" for word in unknown[:20])
        )
    chosen = [card for card in cards if not wanted or wanted & {card.kind, card.id, _whose(card, game)}]
    # Loose cards share pages, or each badge of a reprint would take a page of its own.
    return [
        card if not wanted or card.is_private or card.packet in wanted else replace(card, packet=None)
        for card in chosen
    ]


def _whose(card: Card, game: GameFile) -> str | None:
    """Return the player whose id also selects this card, as with a latecomer's exit sign."""
    things = getattr(game, card.section) if card.section in game.SECTIONS else {}
    return card.packet or getattr(things.get(card.id), "owner", None)


def _cautions(game: GameFile, url: str) -> Iterable[str]:
    if _ONLY_HERE.fullmatch(url):
        yield f"No phone can reach {url}. Print again with the hub's address on the game's network."
    if blanks := [label.lower() for label, value in safety_lines(game.safety) if not value]:
        yield f"safety: the cards have no {' or '.join(blanks)}. Fill in [safety], or write on each card."
