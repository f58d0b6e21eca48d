"""Ship: a weekend at a convention, aboard a steamer in 1886. docs/ship.md is its rule book."""

from hub.games.ship.rules.game import Ship

GAME = Ship
