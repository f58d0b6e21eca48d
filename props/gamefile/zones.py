"""Time zones by name, and the abbreviations that people write in their place."""

import re
from functools import cache
from zoneinfo import available_timezones

from props.errors import nearest, quoted

_PROBABLY = {
    "America/New_York": "est edt et est5edt eastern",
    "America/Chicago": "cst cdt ct cst6cdt central",
    "America/Denver": "mst mdt mt mst7mdt mountain",
    "America/Los_Angeles": "pst pdt pt pst8pdt pacific",
    "America/Anchorage": "akst akdt",
    "America/Halifax": "ast adt",
    "Pacific/Honolulu": "hst",
    "Europe/London": "gmt bst",
    "Europe/Lisbon": "wet west",
    "Europe/Berlin": "cet cest met mez mesz",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Asia/Kolkata": "ist",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest aedt",
    "Australia/Adelaide": "acst acdt",
    "Australia/Perth": "awst",
    "Pacific/Auckland": "nzst nzdt",
}
_MEANT = {short: zone for zone, shorts in _PROBABLY.items() for short in shorts.split()}
_NO_SUMMER_TIME = ("est", "mst", "gmt")


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones())}


def zone_named(name: str) -> str:
    """Return a zone's name in its own spelling. Raises ValueError if there is no such zone."""
    typed = name.lower().replace(" ", "_")
    if typed in _zones():
        return _zones()[typed]
    cities = {lower.rpartition("/")[2]: zone for lower, zone in reversed(_zones().items())}
    city = nearest(typed.rpartition("/")[2], cities) if len(typed) > 4 else None
    meant = _MEANT.get(typed) or cities.get(typed) or cities.get(city or "")
    hint = f'Did you mean "{meant}"?' if meant else 'Write one such as "America/New_York".'
    raise ValueError(f"there is no time zone {quoted(name)}. {hint}")


def doubt_about(zone: str) -> str | None:
    """Ask about a zone that exists, and yet is probably not the one that was meant."""
    if offset := re.fullmatch(r"Etc/GMT([+-])([1-9][0-9]?)", zone):
        return (
            f'"{zone}" is {offset[2]} hours {"behind" if offset[1] == "+" else "ahead of"} UTC, '
            'with no summer time. Name a city instead, such as "America/New_York".'
        )
    if (meant := _MEANT.get(zone.lower())) is None:
        return None
    fault = "has no summer time, so it is an hour out all summer"
    fault = fault if zone.lower() in _NO_SUMMER_TIME else "is an abbreviation, and not a place"
    return f'"{zone}" {fault}. Did you mean "{meant}"?'
