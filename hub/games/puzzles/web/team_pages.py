"""What the team sees: the room's screen, and a phone or a tablet."""

from flask import Response, send_from_directory
from werkzeug.exceptions import NotFound

from hub.games.puzzles.figures import leaderboard
from hub.games.puzzles.model import PICTURES
from hub.games.puzzles.web.records import teams_so_far
from hub.games.puzzles.web.routes import blueprint, game_of
from hub.settings import Settings
from hub.storage.rounds import Rounds
from hub.web.context import part
from hub.web.page import Page, render, the_page

BEST_SHOWN = 5


def screen(page: Page) -> str:
    """Render the room's screen, with the best scores between rounds."""
    ranked = leaderboard(teams_so_far(page).teams) if page.game.phase in ("setup", "over") else []
    current = part(Rounds).current()
    best = [
        {"place": place, "name": team.name, "score_s": team.score_s, "is_this": team.round == current}
        for row, (place, team) in enumerate(ranked)
        if row < BEST_SHOWN or team.round == current
    ]
    return render("puzzles/screen.html", best=best)


def phone(page: Page) -> str:
    """Render the page of the team's phone or tablet."""
    return render("puzzles/phone.html")


@blueprint.get("/puzzles/picture")
def picture() -> Response:
    """Return the one picture that the game file names for the screen."""
    name = game_of(the_page()).setup.screen.picture
    if name is None:
        raise NotFound("This room has no picture. Name one under [screen].")
    kind = PICTURES["." + name.rpartition(".")[2].lower()]
    return send_from_directory(part(Settings).game.parent.absolute(), name, mimetype=kind)
