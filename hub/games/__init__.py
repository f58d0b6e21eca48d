"""The built-in games, one folder each, and what any game needs to declare itself."""

from hub.rules.spec import GameSpec, installed, spec_of
from props.gamefile.codes import Codes

__all__ = ["DEFAULT_RULES", "Codes", "GameSpec", "installed", "spec_of"]

DEFAULT_RULES = "psychostalker"
"""The game of `pfahler new` and `pfahler demo`, when they are not given `--rules`."""
