import pytest

from tests.hub.games.ship.rules.crossing import CAST, Crossing


@pytest.fixture
def docked():
    """Friday at six, and nobody has a badge on."""
    return Crossing()


@pytest.fixture
def ship():
    """Ada, Bo and Cy are on-line."""
    return Crossing().board()


@pytest.fixture
def cast():
    """The same three, with money, a tonic, a ring, and a locket to be found."""
    return Crossing(file=CAST).board()
