"""The chase's part of the editor: drawing the building, and planning the hiding places."""

from flask import Blueprint

from hub.games.psychostalker.editor import advice, building, floors, planning, things, view
from hub.web.editor import Editor, View

EDITOR = Editor(
    blueprint=Blueprint(
        "psychostalker_editor", __name__, template_folder="templates", static_folder="static"
    ),
    views=[
        View(
            "building",
            "Building",
            "psychostalker_editor/building.html",
            view.context,
            assets=["building.css", "building.js"],
            covers=("places", "doors", "floors"),
            status=view.status,
            about="The halls, rooms, stairs and exits, drawn by pointing.",
        )
    ],
    steps=[
        View(
            "plan",
            "Plan",
            "psychostalker_editor/plan.html",
            planning.context,
            ["building.css"],
            status=planning.status,
            about="Pfahler adds the keys, locks and weapons, and hides them.",
        )
    ],
    actions={**building.ACTIONS, **floors.ACTIONS, **planning.ACTIONS},
    advise=advice.advise,
    blank=things.blank,
    report="psychostalker_editor/report.html",
    labels={"props.kind.artifact": "wand", "props.kind.sign": "exit sign"},
    help={
        "props": "The keys, locks, weapons and clues. Plan adds what is missing, so you can skip this.",
        "props.kind": "",
        "places.floor": "For a room with doors on two floors, both: 1, 2.",
    },
    hidden=("floors", "places.box", "doors.point"),
    unprinted=("props.at", "props.on", "scores"),
    applies=things.applies,
    new_thing=things.new_thing,
    goes_with=things.goes_with,
    follow_up=things.follow_up,
)
