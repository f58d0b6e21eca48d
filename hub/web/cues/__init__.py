"""The cue board, and the speaker page."""

from hub.web.cues import board, speaker
from hub.web.plugins import STAFF, Panel, Plugin, Tab, blueprint_for

blueprint = blueprint_for(__name__)
blueprint.register_blueprint(board.blueprint)
blueprint.register_blueprint(speaker.blueprint)

PLUGIN = Plugin(
    blueprint=blueprint,
    tabs=[Tab("Cues", "cues.board.board", STAFF, order=60)],
    panels=[Panel("side", "cues/panel.html", board.panel, STAFF, order=60)],
)
