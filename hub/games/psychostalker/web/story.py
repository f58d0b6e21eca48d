"""The page that tells the story of a round."""

from hub.games.psychostalker.story import tell
from hub.games.psychostalker.web.plan import plan_of
from hub.story.teller import Storyteller

STORYTELLER = Storyteller(
    tell=tell,
    template="psychostalker/story.html",
    context=lambda setup: {"plan": plan_of(setup)},
    styles=["map.css", "story.css"],
    scripts=["scene.js", "story.js"],
)
