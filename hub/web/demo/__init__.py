"""The demo's panel on the dashboard."""

from hub.web.demo import routes
from hub.web.plugins import Panel, Plugin, blueprint_for

blueprint = blueprint_for(__name__)
blueprint.add_url_rule("/demo/lights", view_func=routes.lights)
blueprint.add_url_rule("/demo/tap", view_func=routes.tap, methods=["POST"])
blueprint.add_url_rule("/demo/take-over", view_func=routes.take_over, methods=["POST"])
blueprint.add_url_rule("/demo/again", view_func=routes.again, methods=["POST"])

PLUGIN = Plugin(blueprint=blueprint, panels=[Panel("top", "demo/panel.html", routes.panel, order=0)])
