"""The actions that every game has. A game starts its own from a copy: `Actions(common.actions)`."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from hub.rules import enrolment
from hub.rules.actions import Actions, PlayerId, Text, Word
from hub.rules.game import ONLY, PHASES, Game
from hub.rules.rows import Hint, Moment
from hub.rules.verdict import Verdict, accept, refuse
from props.errors import InvalidInputError, quoted
from props.gamefile import GameFile

MOST_NAMED = 4

actions = Actions(enrolment.actions)


def wrong_phase(game: Game[Any]) -> Verdict:
    return refuse("wrong_phase", f"Not now: the game {PHASES[game.phase]}.")


@actions.add
def tick(game: Game[Any]) -> Verdict:
    return accept("noted", "Time passes.")


@actions.add
def undo(game: Game[Any], line: Annotated[int, Field(ge=1, le=2**62)]) -> Verdict:
    # The referee's timeline does the undoing. To the rules, both lines are then only time passing.
    return accept("undone", f"Line {line} is undone.")


@actions.add
def pause(game: Game[Any]) -> Verdict:
    if game.phase != "running":
        return wrong_phase(game)
    game.enter("paused")
    return accept("paused", "The game is paused.")


@actions.add
def resume(game: Game[Any]) -> Verdict:
    if game.phase != "paused":
        return wrong_phase(game)
    game.enter("running")
    return accept("resumed", "The game goes on.")


@actions.add
def end(game: Game[Any]) -> Verdict:
    if game.phase not in ("running", "paused"):
        return wrong_phase(game)
    game.enter("over")
    return accept("ended", "The game is ended, with no winner.")


@actions.add
def confirm_result(game: Game[Any]) -> Verdict:
    if game.phase != "over":
        return wrong_phase(game)
    game.phases.change(ONLY, confirmed=True)
    return accept("confirmed", "The result stands.")


@actions.add
def help_(game: Game[Any], player: PlayerId) -> Verdict:
    message = f"{game.setup.players[player].name} calls for help. This is real."
    if game.help_pauses and game.phase == "running":
        game.enter("paused")
    game.calls.put(player, Moment(game.t))
    game.safe.remove(player)
    game.alert("help", message, player)
    return accept("help", message)


@actions.add
def safe(game: Game[Any], player: PlayerId) -> Verdict:
    game.safe.put(player, Moment(game.t))
    return accept("safe", f"{game.setup.players[player].name} is safe.")


@actions.add
def all_clear(game: Game[Any]) -> Verdict:
    if not game.calls:
        return refuse("no_call", "Nobody is calling for help.")
    game.calls.remove_all()
    return accept("all_clear", "All clear: the call for help is over.")


@actions.add
def hint(game: Game[Any], text: Text, player: PlayerId | None = None) -> Verdict:
    game.hints.put(str(len(game.hints)), Hint(text, player, game.t))
    return accept("hinted", f"A hint for {game.setup.players[player].name if player else 'everyone'}: {text}")


def _is_raised(game: Game[Any], alert: str) -> None:
    if alert not in game.alerts:
        raise InvalidInputError(
            f'alert: there is no alert {quoted(alert)}. Use an "id" from the state\'s alerts.'
        )


@actions.add_checked(_is_raised)
def dismiss(game: Game[Any], alert: Word) -> Verdict:
    game.dismissed.put(alert, Moment(game.t))
    return accept("dismissed", "An alert is dismissed.")


@actions.add_checked(lambda game, patch: game.edited(patch))
def edit(game: Game[Any], patch: dict[str, Any]) -> Verdict:
    before = game.setup
    game.edit(patch)
    changed = list(_changed_things(before, game.setup, patch))
    more = f" and {len(changed) - MOST_NAMED} more" if changed[MOST_NAMED:] else ""
    return accept("edited", f"The set-up is changed: {', '.join(changed[:MOST_NAMED]) or 'nothing'}{more}.")


def _changed_things(before: GameFile, after: GameFile, patch: dict[str, Any]) -> Iterator[str]:
    """Yield the name of each thing or setting that a patch touches."""
    for key, value in patch.items():
        if key not in after.SECTIONS or not isinstance(value, dict):
            yield f"the {key.replace('_', ' ')}"
            continue
        for thing in value:
            was, now = (thing in getattr(setup, key) for setup in (before, after))
            how = "" if was == now else " (added)" if now else " (removed)"
            yield (after if now else before).name_of(thing, key) + how
