"""The part of the editor that makes a room: the graph of puzzles, the screen, and on-screen props."""

from flask import Blueprint

from hub.games.puzzles.editor import advice, graph, screen, wiring
from hub.games.puzzles.starter import empty_room
from hub.web.editor import Editor, View

EDITOR = Editor(
    # The editor shows the hub's own graph and props, so it is served the same templates and files.
    blueprint=Blueprint(
        "puzzles", "hub.games.puzzles.web", template_folder="templates", static_folder="static"
    ),
    views=[
        View(
            "puzzles",
            "Puzzles",
            "puzzles/editor/graph.html",
            graph.context,
            assets=["graph.css", "editor.css", "editor.js"],
            covers=("puzzles",),
            status=graph.status,
        ),
        View(
            "screen",
            "Screen",
            "puzzles/editor/screen.html",
            screen.context,
            ["editor.css"],
            status=screen.status,
        ),
    ],
    steps=[View("try", "Try it", "puzzles/editor/try.html", graph.try_out, ["graph.css"])],
    actions=graph.ACTIONS | wiring.ACTIONS,
    blank=empty_room,
    report="puzzles/editor/report.html",
    pictures=("screen.picture",),
    advise=advice.advise,
    hidden=("screen", "nodes.role"),
    unprinted=("overtime", "hints_on_request", "outputs", "nodes.at"),
    applies=advice.applies,
    new_thing=advice.new_thing,
)
