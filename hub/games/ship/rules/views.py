"""What each role sees. A player's view is built from what they may know, and from nothing else."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from hub.games.ship.character import PROSE, Audience
from hub.games.ship.rules import diary, mail, resources
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.deck import deck_of, outside, shown_items
from hub.games.ship.rules.fight_views import open_fight, own_combat
from hub.games.ship.rules.ids import number
from hub.games.ship.rules.rows import Deposit, Item, Mailbox, Request
from hub.rules import shared
from hub.rules.game import ONLY
from hub.rules.viewer import Viewer

Json = dict[str, Any]

LETTERS_IN_VIEW = 100
LARGE_CAST = 100


def newest_letters(game: Aboard) -> list[str]:
    last = game.minted.get("letter", 0)
    ids = (f"letter-{n}" for n in range(max(last - LETTERS_IN_VIEW, 0) + 1, last + 1))
    return [letter for letter in ids if letter in game.letters]


def whole_state(game: Aboard) -> Json:
    """Return all that staff may read."""
    return _staff_state(game, game.letters, prose=True) | _holdings(game) | {"payments": payments(game)}


def live_state(game: Aboard) -> Json:
    """Return the staff's stream, which has no long texts or old mail."""
    return _staff_state(game, {*newest_letters(game), *game.reports}, prose=False) | _holdings(game)


def abridged_state(game: Aboard) -> Json:
    """Return the state for the staff's pages in a large game, which has no lists."""
    names = {player: {"name": listed.name} for player, listed in game.setup.players.items()}
    state = shared.whole_state(game) | _calendar(game) | _goings_on(game)
    # The desk lists requests from their own table, and each has an alert until it is answered.
    alerts = [alert for alert in state["alerts"] if alert["code"] != "request"]
    return state | {"players": names, "alerts": alerts, "abridged": True}


def _staff_state(game: Aboard, letters: Iterable[str], prose: bool) -> Json:
    shows = shown_items(game)
    players = {player: sheet(game, player, shows[player], "staff") for player in game.setup.players}
    if prose:
        for player, confided in confidences(game).items():
            players.get(player, {})["confided"] = confided
    else:
        players = {
            player: {key: value for key, value in seen.items() if key not in (*PROSE, "fields")}
            for player, seen in players.items()
        }
    return (
        shared.whole_state(game)
        | _calendar(game)
        | _goings_on(game)
        | {
            "players": players,
            "letters": {letter: filed_letter(game, letter) for letter in mail.in_order(game, letters)},
            "plots": waiting_plots(game),
        }
    )


def _holdings(game: Aboard) -> Json:
    return {
        "items": {item_id: card(game.items[item_id]) for item_id in sorted(game.items)},
        "requests": requests(game),
        "ledger": ledger(game),
    }


def _goings_on(game: Aboard) -> Json:
    return {
        "fights": {fight: open_fight(game, fight) for fight in sorted(game.fights, key=number)},
        "challenges": {player: game.challenges[player].to for player in sorted(game.challenges)},
        "visits": {node: game.visits[node]._asdict() for node in sorted(game.visits)},
    }


def view(game: Aboard, viewer: Viewer, abridged: bool = False) -> Json:
    """Return what a player or the public screen may read.

    A player's `abridged` view has a digest in place of the other passengers and their shown items.
    """
    seen = shared.open_state(game, viewer) | _calendar(game)
    me = viewer.player if viewer.player in game.setup.players else None
    if me is None and not game.phases[ONLY].confirmed:
        return seen
    deck = deck_of(game)
    if me is not None and abridged:
        seen |= {"players": {}, "items": {}, "abridged": True, "deck": deck.digest}
    else:
        seen |= {"players": dict(deck.players), "items": dict(deck.fronts)}
    if me is None:
        return seen
    own = sheet(game, me, deck.players[me]["shows"], "own")
    seen["players"][me] = own | {"confided": confidences(game)[me]}
    seen["items"] |= {item: card(game.items[item]) for item in sorted(deck.owned.get(me, ()))}
    return seen | {
        "you": me,
        "letters": own_letters(game, me, LETTERS_IN_VIEW),
        "routine": resources.routine_for(game.setup, me),
        "requests": _listed_requests(game, deck.asked.get(me, [])),
        "news": diary.news(game, me),
        **own_combat(game, me),
    }


def _calendar(game: Aboard) -> Json:
    return {
        "starts": game.local_time(0).isoformat(),
        "timezone": game.setup.timezone,
        "locked_until": game.locked_until,
        "central_at": game.setup.central_at,
        "central_hours": [str(span) for span in game.setup.central_hours],
        "quiet_hours": [str(span) for span in game.setup.quiet_hours],
    }


def belongings(game: Aboard, player: str) -> list[str]:
    return sorted(item_id for item_id, item in game.items.items() if item.owner == player)


def confidences(game: Aboard) -> defaultdict[str, list[Json]]:
    """Return the secrets that staff have handed to each player, oldest first."""
    handed = defaultdict(list)
    for player, text, t in (game.confidences[key] for key in sorted(game.confidences, key=int)):
        handed[player].append({"text": text, "t": t})
    return handed


def sheet(game: Aboard, player: str, shows: list[str], reader: Audience) -> Json:
    """Return a player's stats and character, for that player or for staff."""
    listed, health = game.setup.players[player], game.health[player]
    return outside(game, player, shows, reader) | {
        "online": health.online,
        "hp": health.hp,
        "full_hp": listed.hp,
        "cabin": listed.cabin,
        "attack": listed.attack,
        "evade": listed.evade,
        "resources": listed.resources,
        "unread": game.mailboxes.get(player, Mailbox()).unread,
    }


def card(item: Item) -> Json:
    return {
        "name": item.name,
        "owner": item.owner or None,
        "in": item.within or None,
        "at": item.at,
        "bonus": item.bonus,
        "uses": item.uses,
        "attack": item.attack,
        "evade": item.evade,
        "visible": item.visible,
        "bag": item.bag,
        "attributes": item.attributes,
    }


def filed_letter(game: Aboard, letter_id: str) -> Json:
    """Return a letter with its writer and reader, for the game master's mail file."""
    letter, report = game.letters[letter_id], game.reports.get(letter_id)
    return {
        "from": letter.writer,
        "to": letter.reader,
        "anonymous": letter.anonymous,
        "text": letter.text,
        "t": letter.t,
        "thread": letter.thread,
        "read": letter.read,
        "held": letter.held,
        "blind": letter.blind,
        "report": report.reason if report else None,
    }


def own_letters(game: Aboard, player: str, most: int, skip: int = 0) -> Json:
    """Return a page of a player's letters, newest first. The first also has older unread ones."""
    listed = mail.newest_first(game, player, most, skip)
    sealed = [] if skip else mail.unread(game, player, most)
    return {letter: own_letter(game, player, letter) for letter in dict.fromkeys([*listed, *sealed])}


def own_letter(game: Aboard, player: str, letter_id: str) -> Json:
    letter = game.letters[letter_id]
    received = mail.is_for(letter, player)
    seen = {
        "from": None if received and letter.anonymous else letter.writer,
        "to": None if not received and letter.blind else letter.reader,
        "anonymous": letter.anonymous,
        "text": letter.text,
        "t": letter.t,
        "thread": letter.thread,
        "received": received,
    }
    # A writer learns nothing of what became of a letter: the moment of its opening could be watched for.
    if received:
        seen |= {
            "read": letter.read,
            "reported": letter_id in game.reports,
            "blocked": mail.shows_as_blocked(game, letter),
            "replies_anonymously": letter.blind,
        }
    return seen


def requests(game: Aboard, player: str | None = None) -> list[Json]:
    """Return the requests of one player, or of all, oldest first."""
    return _listed_requests(game, [key for key, row in game.requests.items() if player in (None, row.player)])


def _listed_requests(game: Aboard, keys: list[str]) -> list[Json]:
    made = [(key, game.requests[key]) for key in keys]
    made.sort(key=lambda pair: (pair[1].t, pair[1].player, pair[1].what, pair[0]))
    return [_priced(request) | {"id": key} for key, request in made]


def _priced(request: Request) -> Json:
    price_1886 = None if request.price is None else resources.in_1886(request.price)
    return request._asdict() | {"price_1886": price_1886}


def ledger(game: Aboard) -> Json:
    """Return each deposit, with the items that its receipt gets now, or got when it was used."""
    held = defaultdict(list)
    for item in game.items.values():
        if item.receipt:
            held[item.receipt].append(item.name)
    return {
        receipt: {
            "player": deposit.player,
            "items": _still_there(deposit, held[receipt]),
            "deposited": list(deposit.names),
            "t": deposit.t,
            "bearer": (game.items[receipt].owner or None) if receipt in game.items else None,
            "withdrawn_by": deposit.withdrawn_by,
            "withdrawn_t": deposit.withdrawn_t,
        }
        for receipt, deposit in sorted(game.deposits.items(), key=lambda pair: number(pair[0]))
    }


def _still_there(deposit: Deposit, held: list[str]) -> list[str]:
    if deposit.withdrawn_by:
        held = list(deposit.names if deposit.taken is None else deposit.taken)
    places = {name: place for place, name in enumerate(deposit.names)}
    return sorted(held, key=lambda name: (places.get(name, len(places)), name))


def payments(game: Aboard) -> list[Json]:
    """Return the money ledger, oldest first."""
    made = (game.payments[str(place)] for place in range(len(game.payments)))
    return [{"from": p.payer, "to": p.payee, "amount": p.cents / 100, "t": p.t, "note": p.note} for p in made]


def waiting_plots(game: Aboard) -> Json:
    """Return the scheduled letters from staff, the soonest first."""
    waiting = sorted(game.plots.items(), key=lambda pair: (pair[1].t, number(pair[0])))
    return {letter: plot._asdict() | {"to": list(plot.to)} for letter, plot in waiting}
