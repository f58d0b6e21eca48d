"""Spreadsheets of players, or of a game's things, as patches to the game. docs/rosters.md describes them."""

from hub.roster.casting import equip
from hub.roster.preview import LARGEST_ROSTER, Choices, read_roster, roster_of
from hub.roster.report import Preview
from hub.roster.tags import UID_FORMATS

__all__ = ["LARGEST_ROSTER", "UID_FORMATS", "Choices", "Preview", "equip", "read_roster", "roster_of"]
