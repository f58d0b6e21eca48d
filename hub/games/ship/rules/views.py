"""What each role sees. A player's view is built from what they may know, and from nothing else."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from hub.games.ship.rules import mail, resources, upkeep
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import number
from hub.games.ship.rules.rows import Item, Mailbox, Request, Roll, Round
from hub.rules import shared
from hub.rules.game import ONLY
from hub.rules.viewer import Viewer

Json = dict[str, Any]

LETTERS_IN_VIEW = 100


def newest_letters(game: Aboard) -> list[str]:
    last = game.minted.get("letter", 0)
    ids = (f"letter-{n}" for n in range(max(last - LETTERS_IN_VIEW, 0) + 1, last + 1))
    return [letter for letter in ids if letter in game.letters]


def whole_state(game: Aboard, letters: Iterable[str]) -> Json:
    shows = shown_items(game)
    return (
        shared.whole_state(game)
        | _calendar(game)
        | {
            "players": {player: sheet(game, player, shows[player]) for player in game.setup.players},
            "items": {item_id: card(game.items[item_id]) for item_id in sorted(game.items)},
            "letters": {letter: filed_letter(game, letter) for letter in sorted(letters, key=number)},
            "requests": requests(game),
            "ledger": ledger(game),
            "fights": {fight: open_fight(game, fight) for fight in sorted(game.fights, key=number)},
            "challenges": {player: game.challenges[player].to for player in sorted(game.challenges)},
            "visits": {node: game.visits[node]._asdict() for node in sorted(game.visits)},
        }
    )


def view(game: Aboard, viewer: Viewer) -> Json:
    seen = shared.open_state(game, viewer) | _calendar(game)
    me = viewer.player if viewer.player in game.setup.players else None
    if me is None and not game.phases[ONLY].confirmed:
        return seen
    shows = shown_items(game)
    seen["players"] = {player: outside(game, player, shows[player]) for player in game.setup.players}
    seen["items"] = {
        item: {"name": game.items[item].name, "owner": player, "in": "person"}
        for player in game.setup.players
        for item in shows[player]
    }
    if me is None:
        return seen
    seen["players"][me] = sheet(game, me, shows[me])
    seen["items"] |= {item: card(game.items[item]) for item in belongings(game, me)}
    return seen | {
        "you": me,
        "letters": own_letters(game, me, LETTERS_IN_VIEW),
        "routine": resources.routine_for(game.setup, me),
        "requests": requests(game, me),
        **own_combat(game, me),
    }


def _calendar(game: Aboard) -> Json:
    return {
        "starts": game.local_time(0).isoformat(),
        "timezone": game.setup.timezone,
        "central_hours": [str(span) for span in game.setup.central_hours],
        "quiet_hours": [str(span) for span in game.setup.quiet_hours],
    }


def shown_items(game: Aboard) -> defaultdict[str, list[str]]:
    shows = defaultdict(list)
    for item_id in sorted(
        key for key, item in game.items.items() if item.visible and item.within == "person"
    ):
        shows[game.items[item_id].owner].append(item_id)
    return shows


def belongings(game: Aboard, player: str) -> list[str]:
    return sorted(item_id for item_id, item in game.items.items() if item.owner == player)


def outside(game: Aboard, player: str, shows: list[str]) -> Json:
    """What anyone sees who looks at a player."""
    listed, hp = game.setup.players[player], game.health[player].hp
    return {"name": listed.name, "green": hp == listed.hp, "orange": hp > 0, "shows": shows}


def sheet(game: Aboard, player: str, shows: list[str]) -> Json:
    listed, health = game.setup.players[player], game.health[player]
    return outside(game, player, shows) | {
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
        "owner": item.owner,
        "in": item.within,
        "attack": item.attack,
        "evade": item.evade,
        "visible": item.visible,
        "bag": item.bag,
        "attributes": item.attributes,
    }


def filed_letter(game: Aboard, letter_id: str) -> Json:
    """A letter as the game master's mail file has it."""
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
    return {
        letter: own_letter(game, player, letter) for letter in mail.newest_first(game, player, most, skip)
    }


def own_letter(game: Aboard, player: str, letter_id: str) -> Json:
    letter = game.letters[letter_id]
    received = letter.reader == player and not letter.held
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
    """Oldest first."""
    made = [request for request in game.requests.values() if player in (None, request.player)]
    return [_priced(request) for request in sorted(made, key=lambda r: (r.t, r.player, r.what))]


def _priced(request: Request) -> Json:
    price_1886 = None if request.price is None else resources.in_1886(request.price)
    return request._asdict() | {"price_1886": price_1886}


def ledger(game: Aboard) -> Json:
    return {
        receipt: {
            "player": deposit.player,
            "items": list(deposit.names),
            "t": deposit.t,
            "bearer": game.items[receipt].owner if receipt in game.items else None,
            "withdrawn_by": deposit.withdrawn_by,
            "withdrawn_t": deposit.withdrawn_t,
        }
        for receipt, deposit in sorted(game.deposits.items(), key=lambda pair: number(pair[0]))
    }


def open_fight(game: Aboard, fight: str) -> Json:
    """Who has declared, and never what."""
    fighters = {player: game.fighters[player] for player in upkeep.fighters_in(game, fight)}
    return {
        "id": fight,
        "round": game.fights[fight].round,
        "fighters": {
            player: {"declared": fighter.move is not None, "engaged": fighter.engaged}
            for player, fighter in fighters.items()
        },
    }


def own_combat(game: Aboard, me: str) -> Json:
    fighter, last = game.fighters.get(me), game.health[me].last_round
    move = fighter.move if fighter else None
    return {
        "fight": open_fight(game, fighter.fight) if fighter else None,
        "declared": None if move is None else {"attack": move.attack, "weapon": move.weapon},
        "challenging": game.challenges[me].to if me in game.challenges else None,
        "challenged_by": sorted(player for player, row in game.challenges.items() if row.to == me),
        "last_round": None if last is None else sums(game.rounds[last]),
        "notice": game.notices[me].text if me in game.notices else None,
    }


def sums(fought: Round) -> Json:
    parts = [
        part._asdict() | {"attack": _sum(part.attack), "evade": _sum(part.evade)} for part in fought.parts
    ]
    return {"t": fought.t, "message": fought.message, "parts": parts}


def _sum(roll: Roll | None) -> Json | None:
    return None if roll is None else roll._asdict() | {"dice": list(roll.dice), "total": roll.total}
