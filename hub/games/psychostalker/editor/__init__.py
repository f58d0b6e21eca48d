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
        )
    ],
    actions={**building.ACTIONS, **floors.ACTIONS, **planning.ACTIONS},
    advise=advice.advise,
    blank=things.blank,
    report="psychostalker_editor/report.html",
    hidden=("floors", "places.box", "doors.point"),
    unprinted=("props.at", "props.on", "scores"),
    applies=things.applies,
    new_thing=things.new_thing,
    goes_with=things.goes_with,
    follow_up=things.follow_up,
)
