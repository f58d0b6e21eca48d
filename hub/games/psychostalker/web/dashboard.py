"""The page of whoever may see everything: the map, the cast, and the checklist before the start."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from hub.games.psychostalker.web.plan import plan_of
from hub.games.psychostalker.web.routes import night
from hub.referee.live import Referee
from hub.rules.enrolment import untagged
from hub.storage.store import Journal
from hub.web.page import Page, render
from props.briefings import safety_lines

NUDGE_S = 300


class Item(NamedTuple):
    """One line of the checklist."""

    done: str
    to_do: str
    missing: list[str]
    link: str


def dashboard(page: Page) -> str:
    checks = checklist(page) if page.game.phase == "setup" else {}
    return render("psychostalker/dashboard.html", nudge_s=NUDGE_S, **scene(page), **checks)


def scene(page: Page) -> dict[str, Any]:
    """What the map needs. Who and what is where comes from the view."""
    people, things = defaultdict(list), defaultdict(list)
    for player, person in page.view["players"].items():
        if person["role"] != "gone":
            people[person["at"]].append(player)
    for prop in page.view["props"].values():
        things[prop["at"]].append(prop)
    return {
        "plan": plan_of(night(page).setup),
        "people_at": dict(people),
        "things_at": dict(things),
        "standing": page.game.standing(),
    }


def checklist(page: Page) -> dict[str, Any]:
    game, nodes = night(page), page.view["nodes"]
    findings, items = game.check(), []
    if nodes:
        tested = _tested_nodes(page.hub.referee)
        unheard = [node for node, health in nodes.items() if not health["online"]]
        untested = [node for node in nodes if node not in tested]
        bare = [game.setup.name_of(thing) for thing in untagged(game)]
        items += [
            Item("Every node is heard", "Nodes not heard", unheard, "/nodes"),
            Item("Every node is test-tapped", "Nodes not yet test-tapped", untested, "/nodes"),
            Item("Everything has a tag", "Things with no tag", bare, "/setup"),
        ]
    hidden = [prop for prop in page.view["props"].values() if prop["id"] in game.venue.sought]
    unplaced = [prop["name"] for prop in hidden if prop["moved"] is None]
    if game.placing or len(unplaced) < len(hidden):
        items.append(Item("Every prop is placed", "Props not yet placed", unplaced, "/setup#hiding"))
    unsaid = [label.lower() for label, value in safety_lines(game.setup.safety) if not value]
    items.append(Item("The safety lines are filled in", "Safety lines left blank", unsaid, "/setup#safety"))
    warnings = [warning for warning in findings.warnings if warning.code != "untagged"]
    return {"errors": findings.errors, "warnings": warnings, "items": items}


@dataclass
class _Tally:
    line: int = 0
    nodes: set[str] = field(default_factory=set)


@lru_cache(maxsize=1)
def _tally(_journal: Journal) -> _Tally:
    return _Tally()


def _tested_nodes(referee: Referee) -> set[str]:
    """The nodes at which a tag has been read or the button pressed. Each line is read only once."""
    with referee.lock:
        tally = _tally(referee.journal)
        for entry in referee.journal.entries(tally.line):
            tally.line = entry.line
            if entry.sender.startswith("node:") and entry.input["do"] != "contact":
                tally.nodes.add(entry.sender.removeprefix("node:"))
        return set(tally.nodes)
