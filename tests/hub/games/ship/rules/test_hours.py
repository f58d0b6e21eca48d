import pytest

from tests.hub.games.ship.rules.crossing import HOUR, MIDNIGHT, SATURDAY_9, Crossing

WEEK = 7 * 24 * HOUR
SUNDAY_9 = SATURDAY_9 + 24 * HOUR


def is_open(ship, t):
    ship.at(t).badge("ada", on=True)
    item = ship.obtain("ada", what="food").detail["item"]
    return ship.deposit("ada", items=[item]).code == "deposited"


@pytest.mark.parametrize("week", [-30, -1, 0, 1])
def test_a_span_has_its_start_and_not_its_end_in_every_week(docked, week):
    # Thirty weeks before June it is winter, and six o'clock comes an hour later.
    friday = week * WEEK + (HOUR if week == -30 else 0)
    times = [-0.001, 0, MIDNIGHT - 0.001, MIDNIGHT, SATURDAY_9 - 0.001, SATURDAY_9]
    assert [is_open(docked, friday + t) for t in times] == [False, True, True, False, False, True]


@pytest.mark.parametrize(("starts", "shift"), [("2027-03-12T18:00:00", -HOUR), ("2027-11-05T18:00:00", HOUR)])
def test_hours_follow_the_wall_clock_when_it_changes_on_sunday(starts, shift):
    ship = Crossing(starts=starts)
    opens = SUNDAY_9 + shift
    times = [opens - 1, opens, opens + 2 * HOUR - 1, opens + 2 * HOUR]
    assert [is_open(ship, t) for t in times] == [False, True, True, False]
    assert ship.game.central_hours.next_change(MIDNIGHT + 24 * HOUR) == opens


def test_a_span_in_the_repeated_hour_comes_twice_and_one_in_the_skipped_hour_never():
    autumn = Crossing(starts="2027-11-07T00:00:00", quiet_hours=["sun 01:10-01:20"]).game.quiet_hours
    assert [autumn.next_change(minute * 60) / 60 for minute in (0, 70, 80, 130)] == [70, 80, 130, 140]
    spring = Crossing(starts="2027-03-14T00:00:00", quiet_hours=["sun 02:10-02:20"]).game.quiet_hours
    assert spring.next_change(0) == WEEK + HOUR + 600


@pytest.mark.parametrize("starts", ["2027-03-13T22:00:00", "2027-11-06T22:00:00"])
@pytest.mark.parametrize("span", ["sun 01:37-02:30", "sun 02:30-05:00", "sat 23:00-01:30", "sun 04:01-04:02"])
def test_the_next_change_is_the_first_minute_that_differs_when_the_clocks_change(starts, span):
    hours = Crossing(starts=starts, quiet_hours=[span]).game.quiet_hours
    changes = [t for t in range(60, 9 * HOUR, 60) if hours.hold(t) != hours.hold(t - 60)]
    for t in range(0, changes[-1], 7 * 60):
        assert hours.next_change(t) == next(change for change in changes if change > t)


def test_spans_that_meet_are_one_opening():
    hours = Crossing(central_hours=["fri 18:00-24:00", "sat 00:00-02:07"]).game.central_hours
    assert hours.next_change(12.345) == MIDNIGHT + 2 * HOUR + 420
    assert hours.next_change(0, ahead=HOUR) is None


def test_a_pause_does_not_stop_the_calendar(ship):
    ship.pause()
    ship.at(MIDNIGHT).resume()
    assert not is_open(ship, MIDNIGHT)


def test_a_quiet_hour_can_be_added_in_mid_game(ship):
    ship.edit(patch={"quiet_hours": ["fri 18:00-19:00"]})
    assert ship.fight(ada={"attack": "bo"}).code == "quiet_hours"


def test_an_edit_of_the_start_does_not_shift_the_hours_of_a_running_game(ship):
    ship.edit(patch={"starts": "2027-06-04T12:00:00"})
    assert is_open(ship, 1)


def test_the_check_asks_about_a_zone_or_a_span_that_was_probably_not_meant():
    ship = Crossing(timezone="EST", central_hours=["sat 9:00-5:00"])
    assert [warning.code for warning in ship.game.check().warnings] == ["timezone_doubt", "hours_doubt"]
    assert Crossing().game.check().warnings == []
