import pytest

from props.errors import suggestion
from props.gamefile.hours import Span
from props.gamefile.zones import doubt_about, zone_named


@pytest.mark.parametrize(
    ("typed", "meant"), [("EST", "America/New_York"), ("gmt", "Europe/London"), ("CET", "Europe/Berlin")]
)
def test_an_abbreviation_that_is_a_zone_is_accepted_and_asked_about(typed, meant):
    assert f'Did you mean "{meant}"?' in doubt_about(zone_named(typed))


@pytest.mark.parametrize("typed", ["UTC", "america/new york"])
def test_a_zone_that_says_what_it_means_is_not_asked_about(typed):
    assert doubt_about(zone_named(typed)) is None


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("PST", "America/Los_Angeles"),
        ("BST", "Europe/London"),
        ("Paris", "Europe/Paris"),
        ("Europe/Lodnon", "Europe/London"),
        ("America/Boston", "Write one such as"),
        ("Mars", "Write one such as"),
    ],
)
def test_a_zone_that_does_not_exist_gets_a_likely_one_or_none(typed, told):
    with pytest.raises(ValueError, match=told):
        zone_named(typed)


@pytest.mark.parametrize(("text", "meant"), [("sat 9:00-5:00", "17:00"), ("sun 12:30-1:30", "13:30")])
def test_hours_that_read_like_a_12_hour_clock_are_asked_about(text, meant):
    assert f"Did you mean {meant}?" in Span.parse(text).doubt()


@pytest.mark.parametrize("text", ["fri 18:00-01:00", "sat 09:00-24:00", "sat 22:00-11:00", "sat 9:00-17:00"])
def test_ordinary_hours_are_not(text):
    assert Span.parse(text).doubt() is None


KNOWN = ["room-101", "room-201", "key-gold", "red", "stalker", "meeting_point"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [("room-110", "room-101"), ("rad", "red"), ("Stalkr", "stalker"), ("meeting", "meeting_point")],
)
def test_a_slip_gets_a_did_you_mean(word, meant):
    assert suggestion(word, KNOWN) == f'Did you mean "{meant}"?'


@pytest.mark.parametrize("word", ["room-305", "key-blue", "key-iron", "baker", "meeting_room"])
def test_another_word_gets_a_list(word):
    assert suggestion(word, KNOWN).startswith("Use one of")
