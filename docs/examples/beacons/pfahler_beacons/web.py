"""The pages of Beacons."""

from hub.web.home import unknown_code
from hub.web.plain_pages import plain_home
from hub.web.plugins import GamePlugin, blueprint_for

PLUGIN = GamePlugin(
    blueprint=blueprint_for(__name__),
    home=lambda page: plain_home(page, "beacons/home.html", beacons=len(page.game.setup.nodes)),
    scan=lambda page, thing, code: unknown_code(code),
)
