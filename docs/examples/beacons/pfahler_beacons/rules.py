"""What a file of Beacons holds, and its rules."""

from typing import Any, NamedTuple

from hub.rules import common, shared
from hub.rules.actions import Actions, Uid, Word
from hub.rules.game import Findings, Game, Problem
from hub.rules.verdict import NOT_RUNNING, Input, Verdict, accept, refuse
from hub.rules.viewer import ForbiddenError, Viewer
from props.gamefile.base import GameFile

actions = Actions(common.actions)


class Course(GameFile):
    """Beacons needs only what every file has: a title, nodes and players."""


class Runner(NamedTuple):
    found: tuple[str, ...] = ()


class Beacons(Game[Course]):
    actions = actions
    first_phase = "running"

    def __init__(self, file: Course) -> None:
        super().__init__(file)
        self.runners = self.table("runners", Runner)

    def follow_setup(self, before: Course | None) -> None:
        for player in self.setup.players:
            self.runners.put(player, self.runners.get(player, Runner()))

    def check(self) -> Findings:
        return Findings([] if self.setup.nodes else [Problem("no_beacon", "Add a station under [nodes].")])

    def state(self) -> dict[str, Any]:
        players = {player: {"found": list(self.runners[player].found)} for player in self.setup.players}
        return shared.whole_state(self) | {"players": players}

    def view(self, viewer: Viewer) -> dict[str, Any]:
        me = {"me": {"found": list(self.runners[viewer.player].found)}} if viewer.player else {}
        return shared.open_state(self, viewer) | me

    def permit(self, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
        if not shared.is_own_safety(viewer, given):
            raise ForbiddenError("Run to a beacon, and tap your badge.")
        return given

    def running_light(self, node: str) -> str:
        return "ready"


@actions.add
def tap(game: Beacons, node: Word, uid: Uid, side: Word | None = None) -> Verdict:
    if node not in game.setup.nodes:
        return refuse("unknown_node", "That is no beacon.")
    if (player := game.setup.tag_owners.get(uid)) is None:
        return refuse("unknown_tag", "That is nobody's badge.")
    if game.phase != "running":
        return NOT_RUNNING
    found = {*game.runners[player].found, node}
    game.runners.put(player, Runner(tuple(sorted(found))))
    if found >= game.setup.nodes.keys():
        game.enter("over")
        return accept("won", f"{game.setup.name_of(player)} has found them all.")
    return accept("found", f"{game.setup.name_of(player)} finds {node}.")


@actions.add
def button(game: Beacons, node: Word) -> Verdict:
    return accept("noted", "The button works.")
