"""The rehearsal's page, and the demo's panel on the dashboard."""

from hub.web.plugins import STAFF, Panel, Plugin, Tab, blueprint_for
from hub.web.rehearsal import demo, figures

blueprint = blueprint_for(__name__)
blueprint.add_url_rule("/rehearsal", view_func=figures.show)
blueprint.add_url_rule("/rehearsal", view_func=figures.begin, methods=["POST"])
blueprint.add_url_rule("/rehearsal/stop", view_func=figures.stop, methods=["POST"])
blueprint.add_url_rule("/demo/lights", view_func=demo.lights)
blueprint.add_url_rule("/demo/tap", view_func=demo.tap, methods=["POST"])
blueprint.add_url_rule("/demo/take-over", view_func=demo.take_over, methods=["POST"])
blueprint.add_url_rule("/demo/again", view_func=demo.again, methods=["POST"])

PLUGIN = Plugin(
    blueprint=blueprint,
    tabs=[Tab("Rehearsal", "rehearsal.show", STAFF, order=80, when=figures.is_offered)],
    panels=[Panel("top", "rehearsal/demo.html", demo.panel, order=0)],
)
