"""What a roster's players need in a chase: a role, an exit sign and a weapon."""

from hub.games.psychostalker.cast import equip as equip_victims
from hub.games.psychostalker.cast import hand_out_gloves, without_player
from hub.games.psychostalker.model import Chase
from hub.roster.casting import Casting
from hub.roster.cells import one_of
from hub.roster.kinds import Column, Reading, SheetKind
from props.gamefile.fields import Document

__all__ = ["CASTING", "equip", "without_player"]

ROLES = ("victim", "stalker", "out")


def equip(game: Chase) -> Document:
    """Return a patch that gives each victim an exit sign and a weapon to find, and each glove a stalker."""
    gloves = hand_out_gloves(game, [player for player, it in game.players.items() if it.role == "stalker"])
    return equip_victims(game) | ({"nodes": gloves} if gloves else {})


def _give_roles(game: Chase, reading: Reading, patch: Document) -> None:
    """Make the new players victims, but for as many stalkers as the house rules ask for."""
    players = patch["players"]
    for entry in reading.entries:
        # A role that the game already has is no change, and yet it says who the stalker is.
        if "role" in entry.facts:
            players[entry.id] = {"role": entry.facts["role"], **players[entry.id]}
    listed = {player_id: facts for player_id, facts in players.items() if facts is not None}
    named = [player_id for player_id, facts in listed.items() if facts.get("role") == "stalker"]
    reigning = [
        player_id
        for player_id, player in game.players.items()
        if player.role == "stalker"
        and (facts := players.get(player_id, {})) is not None
        and "role" not in facts
    ]
    most = game.house.stalkers
    if len(named) > most:
        reading.problems.append(
            f"role: {' and '.join(named[:5])} are each the stalker. "
            f"Make all but {'one' if most == 1 else most} victims, "
            f"or set house.stalkers = {len(named)} in the game file."
        )
    for player_id in reigning[max(0, most - len(named)) :] if named else ():
        players[player_id] = {**players.get(player_id, {}), "role": "victim"}
        reading.notes.append(f"{game.name_of(player_id)} was the stalker, and is now a victim.")
    lacking = most - len(named) - len(reigning)
    for player_id, facts in listed.items():
        if "role" not in facts and player_id not in game.players:
            players[player_id] = {"role": "stalker" if lacking > 0 else "victim", **facts}
            if lacking > 0:
                name, article = facts.get("name", player_id), "the" if most == 1 else "a"
                reading.notes.append(f"{name} comes first, and so is {article} stalker.")
            lacking -= 1


def _playing(game: Document) -> int:
    roles = [player.get("role") for player in game["players"].values()]
    return len(roles) - roles.count("out") if "stalker" in roles else 0


def _are_roles(cells: list[str]) -> bool:
    """Return whether a form's answers are roles. If several want to stalk, the organiser must choose."""
    roles = [cell.lower() for cell in cells]
    return set(roles) <= set(ROLES) and roles.count("stalker") <= 1


def _along_with(game: Chase, player: str) -> Document:
    return {section: it for section, it in without_player(game, player).items() if section != "players"}


PLAYERS = SheetKind(
    columns=[Column("role", read=one_of("role", *ROLES), answers=_are_roles)],
    finish=_give_roles,
    without=_along_with,
)
CASTING = Casting(sheets=[PLAYERS], equip=equip, playing=_playing, too_few="a stalker and a victim")
