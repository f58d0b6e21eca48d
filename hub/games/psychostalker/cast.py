"""Changing who plays what in a chase's set-up, with the gloves, signs and weapons that go with it."""

from collections.abc import Collection, Sequence
from itertools import chain, cycle
from typing import cast

from hub.games.psychostalker.model import Chase, sign_id
from props.gamefile import validate
from props.gamefile.edits import merge
from props.gamefile.fields import Document, numbered


def patched(setup: Chase, patch: Document) -> Chase:
    """Return the set-up with a merge patch applied. Raises InvalidInputError if that leaves no game."""
    return cast(Chase, validate(merge(setup.document(), patch), "the game")) if patch else setup


def equip(game: Chase) -> Document:
    """A patch that gives each victim an exit sign, and lays a weapon at the start for each who lacks one."""
    victims = [player_id for player_id, player in game.players.items() if player.role == "victim"]
    return _equipment(game, victims, len(victims))


def for_every_round(game: Chase) -> Chase:
    """The set-up with the signs and weapons that it could come to need as roles change, for one printing."""
    return patched(game, _equipment(game, list(game.players), len(game.players) - game.house.stalkers))


def _equipment(game: Chase, signed: Sequence[str], weapons: int) -> Document:
    owners = {prop.owner for prop in game.props.values()}
    taken = set(game.tagged)
    lacking = weapons - sum(prop.kind == "weapon" for prop in game.props.values())
    names = numbered("weapon", taken)
    props: Document = {next(names): {"kind": "weapon", "at": game.start} for _ in range(lacking)}
    for player in signed:
        if player not in owners:
            taken.add(sign := sign_id(player, taken))
            props[sign] = {"kind": "sign", "owner": player}
    return {"props": props} if props else {}


def recast(setup: Chase, stalkers: Sequence[str], playing: Collection[str]) -> Chase:
    """The set-up with these stalkers, of whom the first is the host, and the rest of `playing` as victims."""
    players: Document = {
        player: {"role": "stalker" if player in stalkers else "victim" if player in playing else "out"}
        | {"host": True if len(stalkers) > 1 and player == stalkers[0] else None}
        for player in setup.players
    }
    patch: Document = {"players": players}
    if len(stalkers) != setup.house.stalkers:
        patch["house"] = {"stalkers": len(stalkers)}
    if gloves := hand_out_gloves(setup, stalkers):
        patch["nodes"] = gloves
    setup = patched(setup, patch)
    return patched(setup, equip(setup))


def hand_out_gloves(setup: Chase, stalkers: Sequence[str]) -> Document:
    """The changes to `nodes` by which stalkers keep their gloves, and the rest go to those with none."""
    gloves = {node: listed.wearer for node, listed in setup.nodes.items() if listed.role == "glove"}
    if not stalkers or (len(stalkers) == 1 and not any(gloves.values())):
        return {}
    kept = {wearer: glove for glove, wearer in reversed(gloves.items()) if wearer in stalkers}
    takers = chain((stalker for stalker in stalkers if stalker not in kept), cycle(stalkers))
    wearers = {glove: next(takers) for glove in gloves if glove not in kept.values()}
    return {glove: {"wearer": wearer} for glove, wearer in wearers.items() if wearer != gloves[glove]}


def without_player(setup: Chase, player: str) -> Document:
    """Return the patch that removes a player, with their exit sign and their name on a glove."""
    patch: Document = {
        "players": {player: None},
        "props": {prop: None for prop, listed in setup.props.items() if listed.owner == player},
        "nodes": {node: {"wearer": None} for node, listed in setup.nodes.items() if listed.wearer == player},
    }
    return {section: changes for section, changes in patch.items() if changes}
