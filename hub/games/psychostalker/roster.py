"""What a roster's players need in a chase: a role, an exit sign and a weapon."""

from hub.games.psychostalker.model import Chase
from hub.roster.casting import Casting
from hub.roster.columns import Reading
from props.gamefile.fields import Document, free_id, numbered


def equip(game: Chase) -> Document:
    """A patch that gives each victim an exit sign, and lays a weapon at the start for each who lacks one."""
    victims = [player_id for player_id, player in game.players.items() if player.role == "victim"]
    owners = {prop.owner for prop in game.props.values()}
    taken = set(game.tagged)
    props: Document = {}
    weapons = sum(prop.kind == "weapon" for prop in game.props.values())
    names = numbered("weapon", taken)
    for _ in victims[weapons:]:
        props[next(names)] = {"kind": "weapon", "at": game.start}
    for victim in victims:
        if victim not in owners:
            taken.add(sign := free_id(f"sign-{victim[:54]}", taken))
            props[sign] = {"kind": "sign", "owner": victim}
    return {"props": props} if props else {}


def _give_roles(game: Chase, players: Document, reading: Reading) -> None:
    listed = {player_id: facts for player_id, facts in players.items() if facts is not None}
    named = [player_id for player_id, facts in listed.items() if facts.get("role") == "stalker"]
    reigning = [
        player_id
        for player_id, player in game.players.items()
        if player.role == "stalker"
        and (facts := players.get(player_id, {})) is not None
        and "role" not in facts
    ]
    if len(named) > 1:
        reading.problems.append(
            f"role: {' and '.join(named[:5])} are each the stalker. Make all but one victims."
        )
    for player_id in reigning if named else ():
        players[player_id] = {**players.get(player_id, {}), "role": "victim"}
        reading.notes.append(f"{game.name_of(player_id)} was the stalker, and is now a victim.")
    wants_stalker = not named and not reigning
    for player_id, facts in listed.items():
        if "role" not in facts and player_id not in game.players:
            players[player_id] = {"role": "stalker" if wants_stalker else "victim", **facts}
            if wants_stalker:
                reading.notes.append(f"{facts.get('name', player_id)} comes first, and so is the stalker.")
            wants_stalker = False


def _playing(game: Document) -> int:
    roles = [player.get("role") for player in game["players"].values()]
    return len(roles) - roles.count("out") if "stalker" in roles else 0


CASTING = Casting(
    assign=_give_roles, equip=equip, belongings="props", playing=_playing, too_few="a stalker and a victim"
)
