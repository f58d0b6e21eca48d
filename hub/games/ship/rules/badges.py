"""Badges, health and the passenger list."""

from typing import Annotated, Any, Literal

from pydantic import Field

from hub.games.ship.model import Voyage
from hub.games.ship.rules import diary
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import Note, TagId
from hub.games.ship.rules.phase_guards import NOT_YET, OVER
from hub.games.ship.rules.rows import Health, Mailbox, Sighting, Visit
from hub.rules.actions import Actions, NewId, PlayerId, Uid, Word, one_of
from hub.rules.verdict import Verdict, accept, refuse

actions = Actions()

Side = Literal["near", "far"]


def condition(game: Aboard, player: str) -> str:
    """Return `unhurt`, `hurt` or `unconscious`, which is also the name of a station's flash."""
    hp = game.health[player].hp
    if hp == 0:
        return "unconscious"
    return "unhurt" if hp == game.setup.players[player].hp else "hurt"


@actions.add
def badge(game: Aboard, player: PlayerId, on: bool) -> Verdict:
    game.health.change(player, online=on)
    if on:
        return accept("online", f"{game.name(player)} is on-line.")
    return accept("offline", f"{game.name(player)} is off-line.")


@actions.add_checked(one_of("uid", "tag"))
def tap(
    game: Aboard, node: Word, uid: Uid | None = None, tag: TagId | None = None, side: Side = "near"
) -> Verdict:
    if node.lower() not in game.setup.nodes:
        return _unknown_node()
    player = tag or game.setup.tag_owners.get(uid or "")
    if player is None:
        return refuse("unknown_tag", "That tag is nobody's badge.")
    if game.phase == "over":
        return OVER
    if game.is_locked:
        return NOT_YET
    if player not in game.setup.players:
        return refuse("ignored", "A station reads only badges.")
    game.visits.put(node.lower(), Visit(player, game.t))
    game.sightings.put(player, Sighting(node.lower(), game.t))
    mail = "-mail" if game.mailboxes.get(player, Mailbox()).unread else ""
    return badge(game, player, on=True)._replace(signal=condition(game, player) + mail)


@actions.add
def button(game: Aboard, node: Word) -> Verdict:
    if node.lower() not in game.setup.nodes:
        return _unknown_node()
    if game.phase == "over":
        return OVER
    return accept("noted", f"The button of {node.lower()} works.")


def _unknown_node() -> Verdict:
    return refuse("unknown_node", "That node is not in this game.")


@actions.add
def heal(game: Aboard, player: PlayerId, hp: Annotated[int, Field(ge=0)]) -> Verdict:
    full, had = game.setup.players[player].hp, game.health[player].hp
    now = min(had + hp, full)
    game.health.change(player, hp=now)
    if now > had:
        game.dismiss_alerts(f"unconscious:{player}")
        stickers = "both stickers" if now == full else "your orange sticker"
        diary.tell(game, player, f"You are healed, and have {now} of {full} hit points. Wear {stickers}.")
    return accept("healed", f"{game.name(player)} has {now} of {full} hit points.")


@actions.add
def damage(game: Aboard, player: PlayerId, hp: Annotated[int, Field(ge=1)], note: Note = "") -> Verdict:
    """Take hit points outside a fight, as for poison or a fall. The player reads the note."""
    wound(game, player, hp, note)
    left, full = game.health[player].hp, game.setup.players[player].hp
    state = f"has {left} of {full} hit points" if left else "falls unconscious"
    return accept("damaged", f"{game.name(player)} is hurt, and {state}.")


def wound(game: Aboard, player: str, points: int, cause: str, is_news: bool = True) -> None:
    """Take hit points, down to 0. Tell the player, and alert staff if they fall."""
    had = game.health[player].hp
    if not (lost := min(points, had)):
        return
    game.health.change(player, hp=had - lost)
    if lost == had:
        game.alert("unconscious", f"{game.name(player)} is unconscious.", player)
        stickers = "You are unconscious."
    else:
        stickers = "Take off your green sticker." if had == game.setup.players[player].hp else ""
    sentences = (cause.strip(), f"You lose {hit_points(lost)}.", stickers)
    diary.write(game, player, diary.joined(*sentences), is_news)


def hit_points(count: int) -> str:
    return f"{count} hit point{'' if count == 1 else 's'}"


def _joining(player: str, **sheet: Any) -> dict[str, Any]:
    return {"players": {player: {key: value for key, value in sheet.items() if value is not None}}}


@actions.add_checked(lambda game, **fields: game.edited(_joining(**fields)))
def join(
    game: Aboard,
    player: NewId,
    name: Word | None = None,
    cabin: Word | None = None,
    attack: int | None = None,
    evade: int | None = None,
    hp: int | None = None,
    resources: int | None = None,
) -> Verdict:
    # The id of someone who has left is not free either: their mail is still filed under it.
    if player in game.health:
        return refuse("id_in_use", f'The id "{player}" is taken. Choose another.')
    game.edit(
        _joining(player, name=name, cabin=cabin, attack=attack, evade=evade, hp=hp, resources=resources)
    )
    return accept("joined", f"{game.name(player)} comes aboard.")


def follow_players(game: Aboard, before: Voyage | None) -> None:
    """Update health after an edit. A new full `hp` keeps wounds, and neither fells nor wakes."""
    for player, sheet in game.setup.players.items():
        if player not in game.health:
            game.health.put(player, Health(sheet.hp))
        elif (hp := game.health[player].hp) > 0:
            was_full = before.players[player].hp if before and player in before.players else sheet.hp
            game.health.change(player, hp=min(max(hp + sheet.hp - was_full, 1), sheet.hp))
    for player in sorted(game.health.keys() - game.setup.players.keys()):
        game.health.change(player, online=False)
