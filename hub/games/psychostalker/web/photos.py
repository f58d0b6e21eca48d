"""The photos that lie under a drawn building, on the dashboard and in the story."""

from base64 import b64encode
from pathlib import Path

from flask import Response, g, send_from_directory, url_for

from hub.games.psychostalker.web.routes import blueprint
from hub.settings import Settings
from hub.web.context import part, signed_in


@blueprint.get("/photos/<name>.jpg")
def photo(name: str) -> Response:
    signed_in()
    response = send_from_directory(_folder() / "photos", f"{name}.jpg")
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@blueprint.app_template_global()
def photo_source(path: str | None) -> str | None:
    """Return where a page finds a floor's photo, or None if it is missing.

    A saved story holds it within itself.
    """
    if path is None or not (file := _folder() / path).is_file():
        return None
    if g.get("is_one_file"):
        return f"data:image/jpeg;base64,{b64encode(file.read_bytes()).decode()}"
    return url_for("psychostalker.photo", name=file.stem)


def _folder() -> Path:
    return part(Settings).game.absolute().parent
