"""What all of Ship's pages have: the ship's time, and the two timetables."""

from datetime import datetime, time
from functools import partial
from typing import Any, NamedTuple, cast

from hub.games.ship.character import LABELS
from hub.games.ship.rules.aboard import NOT_PLAYED
from hub.games.ship.rules.game import Ship
from hub.games.ship.rules.hours import Hours
from hub.games.ship.rules.resources import TODAY_PER_1886
from hub.web.page import Page, render, the_page
from hub.web.plugins import blueprint_for
from props.gamefile.hours import DAYS

blueprint = blueprint_for(__name__)

# A total tells which faces came up, so a list of totals is all that a form needs for real dice.
THROWS = [[6] * sixes + [last] for sixes in range(7) for last in range(1, 6)]
NEAR_DAYS = 6


class Timetable(NamedTuple):
    is_on: bool
    changes: str | None
    """When that next changes, in words."""
    days: dict[str, list[str]]


def ship_of(page: Page) -> Ship:
    return cast(Ship, page.game)


def draw(template: str, /, **context: Any) -> str:
    """Render one of Ship's templates for whoever is asking."""
    game = ship_of(the_page())
    local = game.local_time(game.t)
    return render(
        f"ship/{template}",
        local=local,
        stale_at=game.t + 60 - local.second - local.microsecond / 1e6,
        when=lambda t: _when(game.local_time(t), local),
        central=_timetable(game, game.central_hours),
        quiet=_timetable(game, game.quiet_hours),
        sails=game.setup.local_time(0),
        locked=_begins(game),
        name_of=partial(_name_of, game),
        labels=LABELS,
        throws=THROWS,
        today_per_1886=TODAY_PER_1886,
        **context,
    )


def _name_of(game: Ship, thing: str, section: str | None = None) -> str:
    """Return the name of a thing or a person, also of one who has left or is not played."""
    is_person = thing in game.departures or thing.startswith(NOT_PLAYED)
    return game.name(thing) if is_person else game.setup.name_of(thing, section)


def _begins(game: Ship) -> str | None:
    """Return when play begins, in words, or None if it is not locked."""
    if game.locked_until is None or not game.is_locked:
        return None
    moment = game.local_time(game.locked_until)
    return f"on {moment:%A} {moment.day} {moment:%B} at {moment:%H:%M}"


def _when(moment: datetime, now: datetime) -> str:
    days = (moment.date() - now.date()).days
    if days == 0:
        return f"{moment:%H:%M}"
    if days == 1 and moment.time() == time.min:
        return "midnight"
    return f"{moment:%A %H:%M}" if abs(days) <= NEAR_DAYS else f"{moment.day} {moment:%B %H:%M}"


def _timetable(game: Ship, hours: Hours) -> Timetable:
    change = hours.next_change(game.t)
    first_day = game.setup.local_time(0).weekday()
    days: dict[str, list[str]] = {}
    for span in sorted(hours.spans, key=lambda span: ((span.day - first_day) % 7, span.start)):
        days.setdefault(DAYS[span.day].title(), []).append(str(span).partition(" ")[2].replace("-", "–"))
    changes = None if change is None else _when(game.local_time(change), game.local_time(game.t))
    return Timetable(hours.hold(game.t), changes, days)
