"""The leaderboard: its page, its panels on phones and the public screen, and its export."""

from typing import Any

from flask import Response

from hub.games.psychostalker.evening.scores import Standing, as_csv, leaderboard
from hub.games.psychostalker.web.routes import blueprint, chase_round, next_stalkers, records, rounds_so_far
from hub.web.page import Page, render, the_page

ON_A_PHONE = 5
ON_THE_SCREEN = 12


def standings(page: Page) -> list[Standing]:
    return leaderboard(rounds_so_far(page), chase_round(page).setup)


def is_offered(page: Page) -> bool:
    return page.backstage or bool(standings(page))


def panel(page: Page) -> dict[str, Any] | None:
    """Return the leaders, and the viewer's own line. The public screen keeps to the hunt while one is on."""
    is_screen = page.viewer.role == "screen"
    if (is_screen and page.game.phase in ("running", "paused")) or not (board := standings(page)):
        return None
    most = ON_THE_SCREEN if is_screen else ON_A_PHONE
    shown = [it for place, it in enumerate(board) if place < most or it.player == page.player]
    return {"leaders": shown, "unshown": len(board) - len(shown)}


@blueprint.get("/scores")
def show_scores() -> str:
    page = the_page()
    setup = chase_round(page).setup
    return render(
        "psychostalker/scores.html",
        board=standings(page),
        points=setup.scores,
        due=next_stalkers(page),
        unreadable=records().unreadable(),
        may_set=page.viewer.role == "gm" or (page.backstage and page.game.phase == "setup"),
    )


@blueprint.get("/scores.csv")
def export_scores() -> Response:
    headers = {"Content-Disposition": "attachment; filename=scores.csv"}
    return Response(as_csv(standings(the_page())), mimetype="text/csv", headers=headers)


@blueprint.get("/api/scores")
def scores_as_json() -> dict[str, Any]:
    """Return the evening's leaderboard, the best first."""
    return {"scores": [standing._asdict() for standing in standings(the_page())]}
