"""The chase's rehearsal, as `pfahler rehearse` and the editor run it."""

from hub.demo.rehearsal import Rehearsal
from hub.games.psychostalker.rehearsal.rehearse import outcomes
from hub.games.psychostalker.rehearsal.report import report
from hub.games.psychostalker.rehearsal.wording import lines

REHEARSAL = Rehearsal(outcomes, report, lines)
