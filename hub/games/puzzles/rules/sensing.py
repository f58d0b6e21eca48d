"""What the nodes report: taps, buttons, what lies on a reader, and how a switch stands."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from hub.games.puzzles.rules.play import Play, actions
from hub.games.puzzles.rules.rows import Contact, Holding, Lapse, Progress
from hub.games.puzzles.rules.solving import look_at, solve_all, verdict_on
from hub.rules.actions import TaggedId, Uid, Word, one_of
from hub.rules.verdict import NOT_RUNNING, Verdict, accept, refuse, sentence
from props.errors import quoted

Event = tuple[str, str | None]
"""A node, and what was tapped there. None is its button."""

MOST_HELD = 64


@actions.add_checked(one_of("uid", "tag"))
def tap(
    game: Play, node: Word, uid: Uid | None = None, tag: TaggedId | None = None, side: Word | None = None
) -> Verdict:
    """Count a tap for each open sequence and collection at this node."""
    if (node := node.lower()) not in game.setup.nodes:
        return _unknown(node)
    if (thing := tag or game.setup.tag_owners.get(uid or "")) is None:
        return refuse("unknown_tag", f"The tag {uid} is no part of this game.")
    verdict = _hear(game, (node, thing))
    if verdict.ok or node not in game.setup.pedestals:
        return verdict
    # A prop that is put down in its right place is a tap too, and must not be answered in red.
    if verdict.code != "not_running" and _awaits_props(game, node):
        told = sentence(f"{game.setup.name_of(thing)} touches {game.setup.name_of(node, 'nodes')}.")
        return verdict._replace(signal="read", message=told)
    return verdict if verdict.code == "wrong" else verdict._replace(signal="read")


@actions.add
def button(game: Play, node: Word) -> Verdict:
    """Count a press for each open sequence at this node."""
    return _hear(game, (node, None)) if (node := node.lower()) in game.setup.nodes else _unknown(node)


@actions.add_checked(one_of("uids", "tags"))
def holding(
    game: Play,
    node: Word,
    uids: Annotated[list[Uid], Field(max_length=MOST_HELD)] | None = None,
    tags: Annotated[list[TaggedId], Field(max_length=MOST_HELD)] | None = None,
) -> Verdict:
    """Note all that lies on a node's reader now, and solve what that completes."""
    setup = game.setup
    if (node := node.lower()) not in setup.nodes:
        return _unknown(node)
    things = sorted(
        {*(tags or ()), *(setup.tag_owners[uid] for uid in uids or () if uid in setup.tag_owners)}
    )
    game.holdings.put(node, Holding(tuple(things)))
    if solved := look_at(game, setup.puzzles_at.get(node, ())):
        return verdict_on(game, solved)
    lying = ", ".join(map(setup.name_of, things)) or "nothing"
    return accept("noted", sentence(f"{setup.name_of(node, 'nodes')} holds {lying}."))


@actions.add
def contact(game: Play, node: Word, open_: bool) -> Verdict:
    """Note how a node's switch stands now, and solve what that completes."""
    setup = game.setup
    if (node := node.lower()) not in setup.nodes:
        return _unknown(node)
    game.contacts.put(node, Contact(open_))
    if solved := look_at(game, setup.puzzles_at.get(node, ())):
        return verdict_on(game, solved)
    return accept(
        "noted", f"The switch of {setup.name_of(node, 'nodes')} is {'open' if open_ else 'closed'}."
    )


def steps_after(steps: Sequence[Event], done: int, event: Event) -> int:
    """How many of a sequence's first steps the latest events are, once this one follows `done` of them."""
    if steps[done] == event:
        return done + 1
    latest = [*steps[:done], event]
    return next((n for n in range(done, 0, -1) if latest[-n:] == list(steps[:n])), 0)


def _awaits_props(game: Play, node: str) -> bool:
    """Return whether an open `place` puzzle uses this node."""
    return any(it in game.open and game.setup.puzzles[it].put for it in game.setup.puzzles_at[node])


def _unknown(node: str) -> Verdict:
    return refuse("unknown_node", f"The node {quoted(node)} is no part of this game.")


def _hear(game: Play, event: Event) -> Verdict:
    if game.phase != "running":
        return NOT_RUNNING
    setup, node = game.setup, event[0]
    at_node = setup.puzzles_at.get(node, ())
    listening = [puzzle for puzzle in filter(game.open.__contains__, at_node) if setup.puzzles[puzzle].goal]
    if not listening:
        return refuse("nothing", f"No open puzzle waits for that at {setup.name_of(node, 'nodes')}.")
    further = {puzzle: count for puzzle in listening if (count := _advance(game, puzzle, event))}
    if done := [puzzle for puzzle, count in further.items() if count >= setup.puzzles[puzzle].goal]:
        return verdict_on(game, solve_all(game, done))
    for puzzle, count in further.items():
        return accept("progress", f"{game.called(puzzle)} stands at {count} of {setup.puzzles[puzzle].goal}.")
    for puzzle in listening:
        effort = game.effort(puzzle)
        game.efforts.put(puzzle, effort._replace(wrong=effort.wrong + 1))
    return refuse("wrong", f"That takes {game.called(listening[0])} no further.")


def _advance(game: Play, puzzle: str, event: Event) -> int:
    """Count an event for a sequence or a collection. Returns its progress if that grew, or else 0."""
    listed, (steps, found) = game.setup.puzzles[puzzle], game.progress_of(puzzle)
    if listed.kind == "collect":
        if (prop := event[1]) is None or prop not in listed.props or prop in found:
            return 0
        game.progress.put(puzzle, Progress(found=(*found, prop)))
        return len(found) + 1
    now = steps_after(listed.events, steps, event)
    game.progress.put(puzzle, Progress(now))
    if now and listed.within_s:
        game.lapses.put(puzzle, Lapse(game.played))
    else:
        game.lapses.remove(puzzle)
    return now if now > steps else 0
