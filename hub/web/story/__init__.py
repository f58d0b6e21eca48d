"""The story of a round, its journal as CSV, and the list of rounds."""

from hub.web.plugins import STAFF, Panel, Plugin, Tab
from hub.web.story import routes

EVERYONE = (*STAFF, "screen", "player")

PLUGIN = Plugin(
    blueprint=routes.blueprint,
    tabs=[
        Tab("My page", "home.home", ("player",), order=0, when=routes.has_story_or_rounds),
        Tab("Story", "story.latest", EVERYONE, order=70, when=routes.has_story),
        Tab("Rounds", "story.rounds", EVERYONE, order=80, when=routes.has_rounds),
    ],
    panels=[
        Panel(slot, "story/invitation.html", routes.invitation, EVERYONE, order=5)
        for slot in ("top", "phone", "screen")
    ],
)
