"""Where phones reach the hub: the start of every sign-in link and QR code."""

import re

from props.errors import InvalidInputError, quoted

# A longer address makes a QR code too fine for a small card.
LONGEST_URL = 80
LAST_PORT = 65535

# It is also written into a Pi's settings, so it has no space, quote or $.
_URL = re.compile(
    r"(?P<origin>https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:(?P<port>[0-9]{1,5}))?)(?P<path>/[\w./~-]*)?",
    re.IGNORECASE | re.ASCII,
)


def pages_url(typed: str) -> str:
    """Return the address as somebody typed it, with its scheme and with no / at the end."""
    url = (typed.strip() if "://" in typed else f"http://{typed.strip()}").rstrip("/")
    parts = _URL.fullmatch(url) if len(url) <= LONGEST_URL else None
    if parts is None or not 0 < int(parts["port"] or LAST_PORT) <= LAST_PORT:
        raise InvalidInputError(
            f"{quoted(typed)} cannot be the hub's address (--url). "
            f"Write it like http://192.168.8.2:8080, in up to {LONGEST_URL} characters."
        )
    return parts["origin"].lower() + (parts["path"] or "")
