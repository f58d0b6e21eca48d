"""What each role is told, on its card and on its phone: the aim, and the rules that no reader sees."""

from hub.games.psychostalker.model import House
from props.briefings import Briefing

CONTACT = (
    "Contact decides; the reader only records it. A reader reaches 3 cm, so never lunge for a tag. "
    "No beep? Both of you stop, and hold the badge to the reader."
)
CHASE_SAFETY = (
    "Weapons are foam.",
    "On stairs nobody runs, throws or kills.",
    "No real door is ever locked. In an emergency, leave by any of them.",
)
FOULS = {
    "stalker_ran": "The stalker ran, or chased in retreat",
    "no_clap": "The stalker sprang out without a clap",
    "stalker_meddled": "The stalker picked something up, or left the building",
    "unfair_throw": "A throw at a stalker who was not closing in",
    "locked_door": "Went through a locked door, or propped one",
    "moved_clue": "A victim moved a clue",
    "zombie_hoarded": "A zombie held on to a prop",
    "lunge": "Lunged for a tag",
    "stairs": "Ran, threw or killed on the stairs",
}
"""The honour rules by a short name, for the game master who logs a foul."""


def house_rules(house: House, extended: bool) -> list[str]:
    """Return a sentence for each house rule that a player must know of."""
    rules = []
    if house.stalkers > 1:
        rules.append(f"There are {house.stalkers} stalkers. Only the one who is hit must retreat.")
    if house.stalkers > 1 and extended:
        rules.append("The wand must slay every stalker before the victims win.")
    if house.head_start_s:
        rules.append(f"Nobody can be killed in the first {_span(house.head_start_s)} of play.")
    if house.round_s:
        rules.append(f"The round is over after {_span(house.round_s)} of play.")
    return rules


def _span(seconds: float) -> str:
    return f"{seconds / 60:g} minutes" if seconds > 60 and seconds % 60 == 0 else f"{seconds:g} seconds"


def briefing(role: str, extended: bool = False) -> Briefing:
    """Return the briefing for `stalker`, `victim` or `zombie`, or else an onlooker's."""
    if role == "stalker":
        return _stalker(extended)
    if role == "victim":
        return _victim(extended)
    return _ZOMBIE if role == "zombie" else _ONLOOKER


def _stalker(extended: bool) -> Briefing:
    hiding = "Set up alone. Hide the wand some way off, and leave clues that can be solved."
    running = (
        "Walk at an even pace. Run when, and only when, you are chased by someone "
        "who you are sure has the wand: its touch slays you."
    )
    return Briefing(
        "Stalker",
        "Your touch kills. Leave nobody alive." if extended else "Your touch kills. Let nobody get out.",
        (
            hiding if extended else "Set up alone: hide the locks, the keys and the weapons.",
            running if extended else "Walk at an even pace. You never run.",
            "Clap when you spring from hiding.",
            "If a weapon hits you, retreat: change floors by the closest stairs, and go into the closest "
            "unlocked room. Walk a little faster, and chase and kill nobody until you are there.",
            "Pick nothing up, not even a loose key. Never leave the building.",
        ),
    )


def _victim(extended: bool) -> Briefing:
    rules = (
        "Move as you like. Any contact with the stalker kills you, and you rise as a zombie.",
        "A key opens a lock of its own make. Tap it at the door, or scan it with your phone.",
        "Throw a weapon only when the stalker is in sight, has noticed you and is coming closer. "
        "A hit sends the stalker away for a while.",
        "You may follow someone through a locked door only if they are not playing. Never prop it open.",
        "Read a clue and leave it where it hangs.",
    )
    if not extended:
        return Briefing("Victim", "Find the keys, unlock an exit and get out alive.", rules)
    return Briefing(
        "Victim",
        "Get out, find the wand, bring it back and touch the stalker with it.",
        (
            *rules,
            "Once you are out, you must look for the wand. Its touch wins for everyone still alive.",
        ),
    )


_ZOMBIE = Briefing(
    "Zombie",
    "You are dead. Work for the stalker: carry props where victims will miss them.",
    (
        "Move as you like, through locked doors too. You may go home instead.",
        "Carry one prop at a time, and put it down as soon as you can.",
        "Take nothing from a victim, and leave what you held at your death until someone else takes it.",
        "Never leave a prop where it cannot be had, such as a key behind its own lock.",
    ),
)
_ONLOOKER = Briefing(
    "Onlooker",
    "You are not in this round.",
    ("Keep out of the way, give nothing away, and leave the props where they are.",),
)
