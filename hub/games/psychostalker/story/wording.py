"""Phrases that the story's sentences share."""

from hub.games.psychostalker.rules.chase_round import ChaseRound

NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"}


def listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def lying_in(game: ChaseRound, place: str) -> str:
    lead = {"stairs": "on", "outside": "at"}.get(game.setup.places[place].kind, "in")
    return f"{lead} {game.where(place)}"


def seconds(span: float) -> str:
    return "a second" if span < 1.5 else f"{span:.0f} seconds"


def some(count: int, noun: str) -> str:
    return f"{NUMBERS.get(count, count)} {noun}{'s' * (count != 1)}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count) or some(count, "time")
