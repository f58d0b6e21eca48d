"""The two spreadsheets of a voyage: its cast, and its items."""

from hub.games.ship.roster.cast import CAST
from hub.games.ship.roster.items import ITEMS
from hub.roster.casting import Casting

CASTING = Casting(sheets=[CAST, ITEMS], too_few="two passengers")
