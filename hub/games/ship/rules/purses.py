"""Money: paying, and what staff give and take."""

from typing import Annotated

from pydantic import AfterValidator

from hub.games.ship.money import Money, cents, dollars
from hub.games.ship.rules import diary
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import Note
from hub.games.ship.rules.rows import Payment, Purse
from hub.rules.actions import Actions, PlayerId
from hub.rules.verdict import Verdict, accept, refuse

actions = Actions()


def _more_than_nothing(amount: float) -> float:
    if not amount:
        raise ValueError("that is nothing. Give at least 0.01.")
    return amount


Amount = Annotated[Money, AfterValidator(_more_than_nothing)]


def balance(game: Aboard, player: str) -> int:
    """Return a player's money now, in cents."""
    return cents(game.setup.players[player].money) + game.purses.get(player, Purse()).gained


def transfer(game: Aboard, payer: str | None, payee: str | None, amount: int, note: str = "") -> None:
    """Move cents, and enter that in the ledger. None stands for staff."""
    for player, change in ((payer, -amount), (payee, amount)):
        if player is not None:
            game.purses.put(player, Purse(game.purses.get(player, Purse()).gained + change))
    game.payments.put(str(len(game.payments)), Payment(payer, payee, amount, game.t, note))


def _short_of(game: Aboard, player: str, amount: float) -> Verdict | None:
    if balance(game, player) < cents(amount):
        return refuse("no_money", f"{game.name(player)} does not have that much money.")
    return None


def _write(game: Aboard, player: str, text: str, is_news: bool = True) -> None:
    if game.setup.visibility.shows("money", "own"):
        diary.write(game, player, text, is_news)


@actions.add
def pay(game: Aboard, player: PlayerId, to: PlayerId, amount: Amount) -> Verdict:
    if refusal := game.cannot_act(player) or _short_of(game, player, amount):
        return refusal
    if not game.health[to].online:
        return refuse("offline", f"{game.name(to)} is off-line, with the badge off.")
    transfer(game, player, to, cents(amount))
    _write(game, player, f"You pay {dollars(amount)} to {game.name(to)}.", is_news=False)
    _write(game, to, f"{game.name(player)} pays you {dollars(amount)}.")
    return accept("paid", f"{game.name(player)} pays {dollars(amount)} to {game.name(to)}.")


@actions.add
def credit(game: Aboard, player: PlayerId, amount: Amount, note: Note = "") -> Verdict:
    """Give a player money from staff. The player reads the note."""
    transfer(game, None, player, cents(amount), note)
    _write(game, player, diary.joined(f"A game master gives you {dollars(amount)}.", note))
    return accept("credited", f"{game.name(player)} is given {dollars(amount)}.")


@actions.add
def debit(game: Aboard, player: PlayerId, amount: Amount, note: Note = "") -> Verdict:
    """Take money from a player. The player reads the note."""
    if refusal := _short_of(game, player, amount):
        return refusal
    transfer(game, player, None, cents(amount), note)
    _write(game, player, diary.joined(f"A game master takes {dollars(amount)} from you.", note))
    return accept("debited", f"{game.name(player)} hands over {dollars(amount)}.")


def follow_players(game: Aboard) -> None:
    """Cancel any debt that is left by an edit which lowered a sheet's `money`."""
    for player in sorted(game.purses.keys() & game.setup.players.keys()):
        if (debt := -balance(game, player)) > 0:
            transfer(game, None, player, debt, "The sheet's money was lowered by more than was left.")
