"""The blueprint that the pages of this folder share."""

from flask import Blueprint

blueprint = Blueprint(
    "setting_up",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/static/setting-up",
)
