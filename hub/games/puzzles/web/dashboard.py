"""The game master's page, and what it leads to: standing in for a node, the next team, and trying out."""

from typing import Any

from flask import request
from werkzeug.exceptions import NotFound

from hub.games.puzzles.rules.solution import in_words
from hub.games.puzzles.tryout import try_out_context
from hub.games.puzzles.web.layout import graph_of
from hub.games.puzzles.web.routes import blueprint, game_of
from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.rules.game import ONLY
from hub.web import evening
from hub.web.acting import body
from hub.web.context import part, signed_in
from hub.web.page import Page, render, the_page
from props.errors import quoted


def dashboard(page: Page) -> str:
    """Render the game master's page."""
    game = game_of(page)
    room = game.setup
    return render(
        "puzzles/dashboard.html",
        room=room,
        graph=graph_of(room),
        solutions={name: in_words(room, name) for name in room.puzzles},
        findings=game.check() if game.phase == "setup" else None,
    )


@blueprint.get("/puzzles/nodes/<node>")
def stand_in(node: str) -> str:
    """Return the dialog in which the game master sends what a node would."""
    room = game_of(the_page("gm")).setup
    if node not in room.nodes:
        raise NotFound(f"There is no node {quoted(node)}.")
    here = (room.puzzles[name] for name in room.puzzles_at.get(node, ()))
    props = dict.fromkeys([*(prop for puzzle in here for prop in puzzle.props_used), *room.props])
    return render("puzzles/stand_in.html", node=node, props=props)


@blueprint.post("/puzzles/next-team")
def next_team() -> dict[str, Any]:
    """Confirm the result of the round that the page showed, and begin the next."""
    signed_in("gm")
    shown, referee = body().get("round"), part(Referee)

    def confirm(tx: Transaction) -> None:
        if shown in (None, referee.round) and tx.game.phase == "over" and not tx.game.phases[ONLY].confirmed:
            tx.submit({"do": "confirm_result"}, "gm")

    referee.transact(confirm)
    return evening.next_round()


@blueprint.get("/puzzles/try")
def try_out() -> str:
    """Render the page of on-screen props."""
    context = try_out_context(game_of(the_page("gm")).setup, request.args)
    return render("puzzles/try_page.html", **context, graph=graph_of(context["room"]), link="alarm")
