"""What an import would mean for a voyage that is under way, for its preview."""

from collections.abc import Iterator

from hub.games.ship.money import cents, dollars
from hub.games.ship.rules import purses
from hub.games.ship.rules.game import Ship
from props.gamefile.fields import Document


def on_a_cast(game: Ship, patch: Document) -> Iterator[str]:
    changed = {player: facts for player, facts in patch.get("players", {}).items() if facts}
    aboard = game.setup.players
    if changed.keys() & aboard.keys():
        yield "Wounds, possessions and mail stay as they are. Stats take the sheet's values, as listed."
    for player, facts in changed.items():
        if player not in aboard:
            if player in game.health:
                yield f"{game.name(player)} was removed from the game, and would come back."
            continue
        sheet = aboard[player]
        if sheet.played_by and facts.get("played_by"):
            yield (
                f"{sheet.played_by} can still sign in as {sheet.name}. If {facts['played_by']} is another "
                "person, revoke that link afterwards, under Players."
            )
        if "money" in facts and (now := purses.balance(game, player)) != cents(sheet.money):
            then = max(now + cents(facts["money"] or 0) - cents(sheet.money), 0)
            yield f"{sheet.name} has {dollars(now / 100)} by now, and would have {dollars(then / 100)}."
    yield from on_items(game, patch)


def on_items(game: Ship, patch: Document) -> Iterator[str]:
    """Name each item that would be taken from the player who has it now."""
    if not patch.get("items"):
        return
    after = game.copy()
    after.edit(patch)
    for item_id, item in sorted(game.items.items()):
        owner = after.items[item_id].owner if item_id in after.items else None
        if item.owner in after.setup.players and owner != item.owner:
            fate = f"go to {after.name(owner)}" if owner else "lose it"
            holder = game.name(item.owner)
            yield f"{holder} has {item.name} now, and {'it ' if owner else ''}would {fate}."
