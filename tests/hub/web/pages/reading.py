"""Reading a page as the hub sent it, with no browser."""

import html
import json
import re

from props.gamefile.edits import rewrite


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def inputs(response):
    """What the page's buttons and forms would send."""
    return [json.loads(html.unescape(found)) for found in re.findall('data-do="([^"]*)"', response.text)]


def post(client, path, **body):
    return client.post(path, json=body, headers={"Accept": "application/json"})


def variant(game, folder, patch=None):
    """A copy of a game file, which a test may change."""
    folder.mkdir(exist_ok=True)
    (path := folder / "game.toml").write_text(rewrite(game.read_text(), patch or {}))
    return path
