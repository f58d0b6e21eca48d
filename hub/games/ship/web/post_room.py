"""The staff's pages for letters and plots: the mail file, and writing as people who are not played."""

from flask import request

from hub.games.ship.rules import mail, views
from hub.games.ship.rules.aboard import NOT_PLAYED
from hub.games.ship.rules.game import Ship
from hub.games.ship.rules.rows import Letter
from hub.games.ship.web.desk import by_name
from hub.games.ship.web.frame import blueprint, draw, ship_of
from hub.games.ship.web.paging import paged
from hub.web.page import Page, the_page

ON_THE_PLOTS_PAGE = 20
LETTERS_OF_A_THREAD = 6


@blueprint.get("/mail-file")
def mail_file() -> str:
    game = ship_of(the_page("gm"))
    who, words = request.args.get("who"), request.args.get("words", "").strip().casefold()
    found = [
        letter_id
        for letter_id, letter in game.letters.items()
        if (not who or who in _parties(letter, unmasked="unmask" in request.args))
        and ("reported" not in request.args or letter_id in game.reports)
        and (not words or words == letter_id or words in letter.text.casefold())
    ]
    listed = paged(mail.in_order(game, found)[::-1])
    letters = {letter: views.filed_letter(game, letter) for letter in listed.rows}
    return draw("mail_file.html", listed=listed, letters=letters, roster=by_name(game))


def _parties(letter: Letter, unmasked: bool) -> list[str]:
    """Return a letter's writer and reader, leaving out a hidden one unless `unmasked`."""
    sides = ((letter.writer, letter.anonymous), (letter.reader, letter.blind))
    return [party for party, is_hidden in sides if unmasked or not is_hidden]


def unanswered(page: Page) -> int:
    """Count the unread letters to people who are not played."""
    return sum(box.unread for who, box in ship_of(page).mailboxes.items() if who.startswith(NOT_PLAYED))


@blueprint.get("/plots")
def plots() -> str:
    game = ship_of(the_page("gm"))
    hidden = sorted((item.at, item.name, key) for key, item in game.items.items() if item.at)
    threads = paged(_answered_threads(game), size=ON_THE_PLOTS_PAGE)
    return draw(
        "plots.html",
        roster=by_name(game),
        factions={faction: len(members) for faction, members in sorted(game.setup.factions.items())},
        senders=sorted(game.name(who) for who in game.mailboxes if who.startswith(NOT_PLAYED)),
        waiting=paged(list(views.waiting_plots(game).items()), "waiting", ON_THE_PLOTS_PAGE),
        hidden=paged(hidden, "hidden", ON_THE_PLOTS_PAGE),
        threads=threads,
        letters={
            key: views.filed_letter(game, key) | {"to_staff": game.letters[key].reader.startswith(NOT_PLAYED)}
            for thread in threads.rows
            for key in thread
        },
    )


def _answered_threads(game: Ship) -> list[list[str]]:
    """Return the threads in which a player wrote to staff: the unread first, then the newest."""
    letters = game.letters
    answered = {letter.thread for letter in letters.values() if letter.reader.startswith(NOT_PLAYED)}
    threads: dict[str, list[str]] = {}
    for key in reversed(mail.in_order(game, (key for key in letters if letters[key].thread in answered))):
        threads.setdefault(letters[key].thread, []).append(key)

    def waits(key: str) -> bool:
        return letters[key].reader.startswith(NOT_PLAYED) and not letters[key].read

    shown = [
        [key for place, key in enumerate(thread) if place < LETTERS_OF_A_THREAD or waits(key)][::-1]
        for thread in threads.values()
    ]
    return sorted(shown, key=lambda thread: not any(map(waits, thread)))
