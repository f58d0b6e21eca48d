"""What a tag, or a press of the button, means at each kind of node."""

from hub.games.psychostalker.rules.blows import NOT_EXTENDED, hit, kill, recover, touch
from hub.games.psychostalker.rules.carrying import FIXED, drop, take
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.corrections import place
from hub.games.psychostalker.rules.doors import already_open, arrive, attach, misfit, pass_
from hub.games.psychostalker.rules.fields import actions
from hub.games.psychostalker.rules.rows import Question, Side
from hub.rules.actions import TaggedId, Uid, Word, one_of
from hub.rules.verdict import NOT_RUNNING, Verdict, accept, ask_who, refuse
from props.errors import quoted

IGNORED = refuse("ignored", "A prop does nothing here. Present a badge.")
NO_WEARER = refuse("no_wearer", "This glove is not recorded as any stalker's. Say who wears it.")


@actions.add_checked(one_of("uid", "tag"))
def tap(
    game: ChaseRound,
    node: Word,
    uid: Uid | None = None,
    tag: TaggedId | None = None,
    side: Side | None = None,
) -> Verdict:
    if refusal := _unknown(game, node := node.lower()):
        return refusal
    question = game.questions.get(node)
    game.questions.remove(node)
    if (thing := tag or game.setup.tag_owners.get(uid or "")) is None:
        return refuse("unknown_tag", f"The tag {uid} is no part of this game.")
    if game.phase != "running":
        hiding = game.placing and game.phase == "setup" and thing in game.spots
        return _hide(game, node, thing) if hiding else NOT_RUNNING
    if thing in game.spots:
        return _prop(game, node, thing, side)
    asked = question.prop if question and game.within_who(question.since) else None
    return _badge(game, node, thing, side, asked)


@actions.add
def button(game: ChaseRound, node: Word) -> Verdict:
    if refusal := _unknown(game, node := node.lower()):
        return refusal
    if game.setup.nodes[node].role != "glove":
        return accept("noted", f"The button of {game.venue.name(node, 'nodes')} works, and so does its link.")
    if (wearer := game.venue.wearer(node)) is None:
        return game.cannot_act() or NO_WEARER
    if (retreat := game.retreat_of(wearer)) and not game.within_who(retreat.since):
        return recover(game, wearer)
    return hit(game, stalker=wearer)


def _unknown(game: ChaseRound, node: str) -> Verdict | None:
    if node not in game.setup.nodes:
        return refuse("unknown_node", f"The node {quoted(node)} is no part of this game.")
    return None


def _prop(game: ChaseRound, node: str, prop: str, side: Side | None) -> Verdict:
    role, kind = game.setup.nodes[node].role, game.venue.kinds[prop]
    if role in ("wand", "glove"):
        return IGNORED
    if role == "door" and kind == "key":
        return _key(game, node, prop)
    if role == "door" and kind == "sign":
        return _sign(game, node, game.setup.props[prop].owner or "", side)
    return _ask(game, node, prop)


def _key(game: ChaseRound, door: str, key: str) -> Verdict:
    spot = game.spots[key]
    if spot.on == door:
        return already_open(game, door) if game.within_who(spot.since) else _ask(game, door, key)
    if game.role_holding(key) == "zombie" and misfit(game, key, door):
        return _ask(game, door, key)
    return attach(game, key, door)


def _sign(game: ChaseRound, door: str, owner: str, side: Side | None) -> Verdict:
    if door not in game.venue.exits:
        return refuse("not_an_exit", f"An exit sign goes on an exit, and {game.which(door)} is none.")
    if refusal := game.out_of_play(owner):
        return refusal
    if game.people[owner].role == "zombie":
        return refuse("not_a_victim", f"{game.who(owner)} is dead, and cannot escape.")
    return pass_(game, owner, door, side)


def _ask(game: ChaseRound, node: str, prop: str) -> Verdict:
    game.questions.put(node, Question(prop, game.played))
    return ask_who(
        f"Who takes or leaves {game.what(prop)} at {game.venue.name(node, 'nodes')}? Tap your badge."
    )


def _badge(game: ChaseRound, node: str, player: str, side: Side | None, asked: str | None) -> Verdict:
    listed = game.setup.nodes[node]
    if listed.role == "glove":
        wearer = game.venue.wearer(node)
        return kill(game, player, stalker=wearer) if wearer else NO_WEARER
    if listed.role == "wand":
        return _wand(game, player)
    if asked and not (listed.role == "door" and _is_fleeing(game, node, player, asked)):
        if asked in game.people[player].holds:
            return drop(game, player, asked, *_there(game, node, asked))
        return take(game, player, asked)
    return arrive(game, player, listed.at) if listed.at else pass_(game, player, node, side)


def _is_fleeing(game: ChaseRound, door: str, player: str, asked: str) -> bool:
    """Return whether this badge means to get through, whatever the door has asked."""
    urgent = door in game.venue.exits or game.venue.kinds[asked] == "lock"
    return urgent and game.people[player].role == "victim"


def _wand(game: ChaseRound, player: str) -> Verdict:
    if game.people[player].role == "stalker":
        return touch(game, player)
    if not game.setup.extended:
        return NOT_EXTENDED
    if game.venue.wand is None:
        return refuse("no_artifact", "This game has no wand.")
    return take(game, player, game.venue.wand)


def _there(game: ChaseRound, node: str, prop: str) -> tuple[str | None, str | None]:
    """Return the `at` and `on` of a prop that is left at a door or a station."""
    if station := game.setup.nodes[node].at:
        return station, None
    return (None, node) if game.venue.kinds[prop] == "lock" else (game.venue.there(node), None)


def _hide(game: ChaseRound, node: str, prop: str) -> Verdict:
    if game.setup.nodes[node].role in ("wand", "glove"):
        return IGNORED
    if game.venue.kinds[prop] == "sign":
        return FIXED
    return place(game, prop, *_there(game, node, prop))
