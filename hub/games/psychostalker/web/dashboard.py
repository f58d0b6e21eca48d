"""The page of whoever may see everything: the map, the cast, and the checklist before the start."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hub.games.psychostalker.web.plan import plan_of
from hub.games.psychostalker.web.routes import chase_round
from hub.referee.live import Referee
from hub.rules.enrolment import untagged
from hub.web.context import own_part, part
from hub.web.page import Page, render
from props.briefings import safety_lines

NUDGE_S = 300
MOST_UNCROWDED = 10
"""With more players than this, their cards are small and each floor of the map takes the whole width."""


class Item(NamedTuple):
    """One line of the checklist."""

    done: str
    to_do: str
    missing: list[str]
    link: str


def dashboard(page: Page) -> str:
    checks = checklist(page) if page.game.phase == "setup" else {}
    game = chase_round(page)
    absent = [(game.who(player), why) for player in sorted(game.people) if (why := game.absence(player))]
    props = [page.view["props"][prop] for prop, kind in game.venue.kinds.items() if kind != "sign"]
    return render(
        "psychostalker/dashboard.html",
        nudge_s=NUDGE_S,
        absent=absent,
        boxed=game.venue.boxed,
        inventory=sorted(props, key=lambda prop: prop["kind"]),
        **scene(page),
        **checks,
    )


def scene(page: Page) -> dict[str, Any]:
    """Return what the map needs. Who and what is where comes from the view."""
    people, things = defaultdict(list), defaultdict(list)
    for player, person in page.view["players"].items():
        if person["role"] != "gone":
            people[person["at"]].append(player)
    for prop in page.view["props"].values():
        things[prop["at"]].append(prop)
    return {
        "plan": plan_of(chase_round(page).setup),
        "people_at": dict(people),
        "is_crowded": sum(map(len, people.values())) > MOST_UNCROWDED,
        "things_at": dict(things),
        "standing": page.game.standing(),
    }


def checklist(page: Page) -> dict[str, Any]:
    game, nodes = chase_round(page), page.view["nodes"]
    findings, items = game.check(), []
    if nodes:
        tested = own_part(_TestedNodes, _TestedNodes).read(part(Referee))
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
    return {
        "errors": findings.errors,
        "warnings": warnings,
        "items": items,
        "wanted_stalkers": game.setup.house.stalkers,
    }


@dataclass
class _TestedNodes:
    """The nodes at which a tag has been read or the button pressed. Each line is read only once."""

    round: str = ""
    line: int = 0
    nodes: set[str] = field(default_factory=set)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def read(self, referee: Referee) -> set[str]:
        with self.lock:
            if self.round != referee.round:
                self.round, self.line, self.nodes = referee.round, 0, set()
            for entry in referee.query_journal(lambda journal: list(journal.entries(self.line))):
                self.line = entry.line
                if entry.sender.startswith("node:") and entry.input["do"] != "contact":
                    self.nodes.add(entry.sender.removeprefix("node:"))
            return set(self.nodes)
