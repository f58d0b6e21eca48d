"""`/nodes/keyboard`: a USB reader that types, on the game master's computer, standing in for a node."""

from typing import Any

from hub.app.provision.pages.blueprint import blueprint
from hub.web.acting import act, body
from hub.web.page import render, the_page
from props.uid import KEYBOARD_FORMATS, from_keyboard


@blueprint.get("/nodes/keyboard")
def keyboard() -> str:
    """Return the page that takes what a keyboard-style reader types."""
    nodes = the_page("gm").view["nodes"]
    stations_first = sorted(nodes, key=lambda node: nodes[node].get("role") != "station")
    return render("setting_up/keyboard.html", formats=KEYBOARD_FORMATS, nodes=stations_first)


@blueprint.post("/nodes/keyboard")
def typed() -> dict[str, Any]:
    """Count what a keyboard-style reader has `typed`, in a `format`, as a tap at a `node`."""
    page, given = the_page("gm"), body()
    uid = from_keyboard(str(given.get("typed", "")), str(given.get("format")))
    return {**act(page.viewer, {"do": "tap", "node": given.get("node"), "uid": uid}), "uid": uid}
