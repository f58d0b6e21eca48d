"""Beacons: the first player to tap every station wins."""

from hub.games import Codes, GameSpec
from pfahler_beacons.rules import Beacons, Course

SPEC = GameSpec(
    model=Course,
    game=Beacons,
    title="Beacons",
    about="A race: the first player to tap every station wins.",
    codes=Codes(verdicts=["found", "won", "unknown_node", "unknown_tag"]),
    web="pfahler_beacons.web:PLUGIN",
)
