from itertools import combinations

import pytest

from props.errors import InvalidInputError
from props.signals import (
    FLASHES,
    LIGHTS,
    LONGEST_SHOW_S,
    PATTERNS,
    Show,
    cue_show,
    flash_show,
    light_show,
)

SIGNALS = LIGHTS | FLASHES
NEVER_MISTAKEN = ("read", "yes", "no", "who", "saved", "no-hub", "reader-fault")


def beeps(show):
    """What a buzzer with one pitch makes of the tone."""
    return [ms for hz, ms in show.tone if hz]


def test_every_signal_survives_the_network():
    assert {name: Show.parse(light_show(name)) for name in LIGHTS} == LIGHTS
    assert {name: Show.parse(flash_show(name)) for name in FLASHES} == FLASHES
    assert light_show("unlocked")["colour"] == "#00ff00"


def test_no_two_signals_share_a_rhythm_or_a_sound():
    assert all(beeps(show) for show in SIGNALS.values())
    assert len({show.rhythm for show in SIGNALS.values()}) == len(SIGNALS)
    assert len({tuple(beeps(show)) for show in SIGNALS.values()}) == len(SIGNALS)


@pytest.mark.parametrize(("one", "other"), list(combinations(NEVER_MISTAKEN, 2)))
def test_the_answers_differ_plainly_with_no_colour_and_no_pitch(one, other):
    def differ(these, those):
        return len(these) != len(those) or any(
            max(pair) >= 2 * min(pair) for pair in zip(these, those, strict=True)
        )

    one, other = SIGNALS[one], SIGNALS[other]
    assert differ(beeps(one), beeps(other))
    assert differ(one.rhythm[::2] * one.repeat, other.rhythm[::2] * other.repeat)


@pytest.mark.parametrize(
    "fault",
    [
        {"colour": "green"},
        {"colour": None},
        {"rhythm": []},
        {"rhythm": [100]},
        {"rhythm": [0, 0]},
        {"rhythm": [1, 1]},
        {"rhythm": [100, -100]},
        {"rhythm": [100.5, 100]},
        {"rhythm": [100, 100] * 17},
        {"tone": [[50_000, 100]]},
        {"tone": [[440, 10**9]]},
        {"tone": [440]},
        {"tone": "loud"},
        {"repeat": 0},
        {"repeat": True},
        {"repeat": 1000},
        {"repeat": 10**400},
    ],
)
def test_a_show_out_of_bounds_is_refused(fault):
    with pytest.raises(InvalidInputError):
        Show.parse(flash_show("yes") | fault)


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("seconds", [0.1, 7, LONGEST_SHOW_S])
def test_a_cue_lasts_about_as_long_as_asked(pattern, seconds):
    assert Show.parse(cue_show("Red", pattern, seconds)).seconds == pytest.approx(seconds, abs=2)


@pytest.mark.parametrize(
    ("cue", "words"),
    [(("gren", "blink", 1), '"green"'), (("red", "strob", 1), '"strobe"'), (("red", "blink", 0), "seconds")],
)
def test_a_cue_with_a_slip_gets_a_suggestion(cue, words):
    with pytest.raises(InvalidInputError, match=words):
        cue_show(*cue)
