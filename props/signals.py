"""What a node's LED and buzzer do. The hub spells each signal out as a `show`, so a node knows no game.

No two signals share a rhythm, or the timing of their notes. They can be told apart with no sense of
colour, and on a buzzer that has only one pitch.
"""

from dataclasses import dataclass
from typing import Any

from props.errors import InvalidInputError, quoted, suggestion

COLOURS = {
    "red": "#ff0000",
    "orange": "#ff5000",
    "amber": "#ffa000",
    "yellow": "#ffff00",
    "green": "#00ff00",
    "cyan": "#00ffff",
    "blue": "#0040ff",
    "purple": "#a000ff",
    "pink": "#ff00a0",
    "white": "#ffffff",
    "dark": "#000000",
}
PATTERNS = {
    "steady": (500, 0),
    "blink": (500, 500),
    "strobe": (50, 300),
    "heartbeat": (120, 120, 120, 640),
    "flicker": (300, 60, 80, 140, 40, 60, 420, 200, 60, 140),
    "lightning": (40, 80, 40, 60, 200, 1580),
}

MOST_BEATS = 32
MOST_NOTES = 32
SHORTEST_MS = 20
LONGEST_MS = 10_000
LONGEST_SHOW_S = 300
LOWEST_HZ, HIGHEST_HZ = 100, 8000
REST = 0


@dataclass(frozen=True)
class Show:
    """A light repeats its rhythm until the next light; a flash, `repeat` times. The tone sounds once."""

    colour: str
    rhythm: tuple[int, ...]  # milliseconds on, off, on, off…
    tone: tuple[tuple[int, int], ...] = ()  # hertz and milliseconds
    repeat: int = 1

    @property
    def seconds(self) -> float:
        return max(sum(self.rhythm) * self.repeat, sum(ms for _, ms in self.tone)) / 1000

    def as_json(self) -> dict[str, Any]:
        return {
            "colour": self.colour,
            "rhythm": list(self.rhythm),
            "tone": [list(note) for note in self.tone],
            "repeat": self.repeat,
        }

    @classmethod
    def parse(cls, show: object) -> "Show":
        """Check a show from the network, so that none can hold the LED or the buzzer for long."""
        if not isinstance(show, dict):
            raise InvalidInputError("a show must be a JSON object")
        colour, repeat = show.get("colour"), show.get("repeat", 1)
        if not isinstance(colour, str) or not _is_colour(colour):
            raise InvalidInputError('"colour" must be like "#ff8000"')
        if not _within(repeat, 1, LONGEST_SHOW_S * 1000):
            raise InvalidInputError('"repeat" must be a whole number from 1')
        parsed = cls(colour.lower(), _rhythm(show.get("rhythm")), _tone(show.get("tone", [])), repeat)
        if parsed.seconds > LONGEST_SHOW_S:
            raise InvalidInputError(f"a show may last {LONGEST_SHOW_S} s at most")
        return parsed


def _is_colour(text: str) -> bool:
    return len(text) == 7 and text.startswith("#") and not text[1:].strip("0123456789abcdefABCDEF")


def _within(value: object, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high


def _rhythm(beats: object) -> tuple[int, ...]:
    if not (
        isinstance(beats, list)
        and len(beats) in range(2, MOST_BEATS + 1, 2)
        and all(_within(ms, 0, 0) or _within(ms, SHORTEST_MS, LONGEST_MS) for ms in beats)
        and any(beats)
    ):
        raise InvalidInputError(
            f'"rhythm" must be up to {MOST_BEATS // 2} pairs of milliseconds on and off, '
            f"each 0 or from {SHORTEST_MS} to {LONGEST_MS}"
        )
    return tuple(beats)


def _tone(notes: object) -> tuple[tuple[int, int], ...]:
    if not (isinstance(notes, list) and len(notes) <= MOST_NOTES and all(map(_is_note, notes))):
        raise InvalidInputError(
            f'"tone" must be up to {MOST_NOTES} notes [hertz, milliseconds], with hertz 0 or from '
            f"{LOWEST_HZ} to {HIGHEST_HZ}, and milliseconds from {SHORTEST_MS} to {LONGEST_MS}"
        )
    return tuple((hz, ms) for hz, ms in notes)


def _is_note(note: object) -> bool:
    return (
        isinstance(note, list)
        and len(note) == 2
        and (_within(note[0], REST, REST) or _within(note[0], LOWEST_HZ, HIGHEST_HZ))
        and _within(note[1], SHORTEST_MS, LONGEST_MS)
    )


def _signal(colour: str, rhythm: tuple[int, ...], *beeps: tuple[int, int], repeat: int = 1) -> Show:
    gap = (REST, 60)
    tone = tuple(note for beep in beeps for note in (gap, beep))[1:]
    return Show(COLOURS[colour], rhythm, tone, repeat)


def _with_mail(health: Show) -> Show:
    flutter = (80, 80) * 6
    chime = ((REST, 200), (3136, 40), (REST, 40), (3136, 40))
    return Show(health.colour, health.rhythm + flutter, health.tone + chime, health.repeat)


# The lights that a node can show by itself.
NODE_LIGHTS = {
    "idle": _signal("blue", (100, 2900), (1047, 80)),
    "no-hub": _signal("pink", (100, 200, 100, 2600), (880, 500), (440, 500)),
    "reader-fault": _signal("red", (80, 120) * 4 + (80, 1120), *[(330, 80)] * 5),
}

LIGHTS = {
    "paused": _signal("blue", (1000, 1000), (1047, 300), (784, 300)),
    "help": _signal("white", (170, 170), *[(2637, 400), (1976, 400)] * 8),
    "over": _signal("purple", (3000, 3000), (1568, 200), (1319, 200), (1047, 200), (784, 700)),
    "locked": _signal("red", (1700, 300), (523, 200), (392, 60)),
    "unlocked": _signal("green", (1000, 0), (1568, 60), (2093, 200)),
    "ajar": _signal("orange", (700, 150, 150, 150), (784, 200), (784, 60), (784, 200)),
    "unclaimed": _signal("white", (400, 3600), (1319, 160)),
    "armed": _signal("cyan", (120, 120, 120, 640), (1319, 60), (1568, 60), (2637, 300)),
    "hunting": _signal("red", (60, 4940), (262, 900)),
    "retreating": _signal("yellow", (500, 500), (1568, 300), (1047, 60), (784, 60)),
    "ready": _signal("cyan", (3800, 200), (1568, 120), (1568, 120)),
    "head_start": _signal("yellow", (300, 300, 300, 2100), (784, 60), (784, 60), (1047, 500)),
} | NODE_LIGHTS

_HEALTH = {
    "unhurt": _signal("green", (2000, 200), (2093, 240)),
    "hurt": _signal("orange", (900, 200) * 2, (1047, 240), (1047, 240)),
    "unconscious": _signal("red", (500, 250) * 3, (523, 400), (440, 400), (349, 400)),
}

# The flashes that a node can show by itself.
NODE_FLASHES = {
    "read": _signal("white", (60, 0), (2637, 20)),
    "yes": _signal("green", (900, 100), (2093, 400)),
    "no": _signal("red", (120, 120), (392, 120), (392, 120), (392, 120), repeat=3),
    "who": _signal("amber", (250, 250), (1319, 80), (1976, 320), repeat=8),
    "saved": _signal("blue", (600, 150, 100, 150, 100, 300), (1047, 500), (1047, 40), (1047, 40)),
}

FLASHES = {
    **NODE_FLASHES,
    "identify": _signal("cyan", (60, 270), *[(2093, 40)] * 8, repeat=15),
    **_HEALTH,
    **{f"{name}-mail": _with_mail(show) for name, show in _HEALTH.items()},
}


def light_show(name: str) -> dict[str, Any]:
    return LIGHTS[name].as_json()


def flash_show(name: str) -> dict[str, Any]:
    return FLASHES[name].as_json()


def cue_show(colour: str, pattern: str, seconds: float) -> dict[str, Any]:
    """Return a silent light show in one of COLOURS, or `#rrggbb`.

    It ends with a whole round of its pattern.
    """
    colour, pattern = colour.strip().lower(), pattern.strip().lower()
    if colour not in COLOURS and not _is_colour(colour):
        raise InvalidInputError(f"There is no colour {quoted(colour)}. {suggestion(colour, COLOURS)}")
    if pattern not in PATTERNS:
        raise InvalidInputError(f"There is no pattern {quoted(pattern)}. {suggestion(pattern, PATTERNS)}")
    if not 0 < seconds <= LONGEST_SHOW_S:
        raise InvalidInputError(f"A light show lasts more than 0 and at most {LONGEST_SHOW_S} seconds.")
    rhythm = PATTERNS[pattern]
    repeat = max(1, round(seconds * 1000 / sum(rhythm)))
    return Show(COLOURS.get(colour, colour), rhythm, repeat=repeat).as_json()
