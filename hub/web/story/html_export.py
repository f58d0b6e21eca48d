"""The story as one HTML file, which needs no hub and can reach no network."""

import hashlib
import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from flask import g, render_template
from markupsafe import Markup

from hub.web.page import game_plugin

STATIC = Path(__file__).parents[1] / "static"


def as_one_file(context: dict[str, Any]) -> str:
    """Render a story's template with its styles, scripts, fonts and icons inside the page."""
    teller, own = context["teller"], Path(game_plugin().blueprint.static_folder or "")
    style = _style(STATIC / "style.css", *(own / name for name in teller.styles))
    script = _script(*(own / name for name in teller.scripts))
    policy = "default-src 'none'; font-src data:; img-src data:; "
    policy += f"style-src {_digest(style)}; script-src {_digest(script)}"
    # A template then puts its pictures inside the page.
    g.is_one_file = True
    page = render_template(
        "story/saved.html",
        **context,
        style=Markup(style),
        script=Markup(script),
        policy=policy,
        icons=Markup(_read(STATIC / "icons.svg").replace('id="', 'id="icon-')),
        font_licence=_read(STATIC / "fonts/OFL.txt"),
    )
    # Users' text has its quotes and angle brackets escaped, so only our own icons match.
    return page.replace('<use href="/static/icons.svg#', '<use href="#icon-')


@cache
def _style(*paths: Path) -> str:
    def embedded(link: re.Match[str]) -> str:
        return f"url(data:font/woff2;base64,{b64encode((STATIC / link[1]).read_bytes()).decode()})"

    return re.sub(r"url\((fonts/[\w.-]+)\)", embedded, "".join(map(_read, paths)))


@cache
def _script(*paths: Path) -> str:
    """Return the modules as one. A browser lets a local file import nothing."""
    return re.sub(r"^(import .*\n|export )", "", "".join(map(_read, paths)), flags=re.MULTILINE)


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
