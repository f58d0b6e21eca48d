"""What every template can call."""

import json
import re
from functools import lru_cache
from typing import Any

from flask import Flask
from markupsafe import Markup

from hub.rules.telling import clock
from hub.rules.verdict import sentence
from hub.web import page
from hub.web.staleness import stamp


def do(action: str | None = None, /, **fields: Any) -> Markup:
    """Return the attribute that makes a button or a form send this input.

    Fields that are None are left out.
    """
    given = {name.removesuffix("_"): value for name, value in fields.items() if value is not None}
    return Markup('data-do="{}"').format(json.dumps({"do": action, **given} if action else given))


def drawn_for(table: str, key: str | None = None) -> Markup:
    """Return the attribute that ties a button or form to a row, or with no key to a whole table.

    The hub refuses the press as stale if that has changed since the page was drawn.
    """
    return Markup('data-for="{}"').format(stamp(page.the_page().game, table, key))


def scanned(section: str, earlier: bool = False) -> dict[str, Any]:
    """A field's value in the slot `offline_scan`: the id of the card just scanned, or of the one before.

    `section` is the kind of card that the button is for, such as `props`.
    """
    return {"scan": int(earlier), "of": section}


@lru_cache(maxsize=64)
def icon(name: str) -> Markup:
    return Markup('<svg class="icon" aria-hidden="true"><use href="/static/icons.svg#{}"/></svg>').format(
        name
    )


def qr(text: str, label: str) -> Markup:
    import segno  # Few pages have a QR code, so the hub starts without it.

    picture = segno.make(text, error="m").png_data_uri(scale=6)
    return Markup('<img class="qr" src="{}" alt="{}">').format(picture, label)


def dial(number: str) -> str:
    """Return a phone number as a link, without the words that an organiser may have written round it."""
    digits = max(re.findall(r"\+?\d[\d ()./-]*", number), key=len, default="")
    return f"tel:{re.sub(r'[^0-9+]', '', digits)}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def teach_templates(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.globals.update(do=do, icon=icon, qr=qr, tabs=page.tabs, panels=page.panels, assets=page.assets)
    jinja.globals.update(drawn_for=drawn_for, scanned=scanned, last_seen=page.last_seen)
    jinja.filters.update(clock=clock, sentence=sentence, dial=dial, counted=counted)
