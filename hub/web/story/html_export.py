"""The story as one HTML file, which needs no hub and can reach no network."""

import hashlib
import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from flask import render_template
from markupsafe import Markup

WEB = Path(__file__).parent.parent
STYLES = ("static/style.css", "../games/psychostalker/web/static/map.css", "story/static/story.css")
# In the order in which they import each other.
SCRIPTS = ("story/static/scene.js", "story/static/story.js")


def keepsake(context: dict[str, Any]) -> str:
    style, script = _style(), _script()
    policy = f"default-src 'none'; font-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    page = render_template(
        "story/keepsake.html",
        **context,
        style=Markup(style),
        script=Markup(script),
        policy=policy,
        icons=Markup(_read("static/icons.svg").replace('id="', 'id="icon-')),
        font_licence=_read("static/fonts/OFL.txt"),
    )
    # Users' text has its quotes and angle brackets escaped, so only our own icons match.
    return page.replace('<use href="/static/icons.svg#', '<use href="#icon-')


@cache
def _style() -> str:
    def embedded(link: re.Match[str]) -> str:
        return f"url(data:font/woff2;base64,{b64encode((WEB / 'static' / link[1]).read_bytes()).decode()})"

    return re.sub(r"url\((fonts/[\w.-]+)\)", embedded, "".join(map(_read, STYLES)))


@cache
def _script() -> str:
    """The modules as one. A browser lets a local file import nothing."""
    return re.sub(r"^(import .*\n|export )", "", "".join(map(_read, SCRIPTS)), flags=re.MULTILINE)


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _read(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")
