import pytest

from tests.hub.games.ship.rules.crossing import Crossing


@pytest.fixture
def docked():
    """Friday at six, and nobody has a badge on."""
    return Crossing()


@pytest.fixture
def ship():
    """Ada, Bo and Cy are on-line."""
    return Crossing().board()
