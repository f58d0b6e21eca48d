import pytest

from tests.hub.games.psychostalker.rules.table import Table


@pytest.fixture
def chase():
    """A normal game that has just begun."""
    return Table().started()


@pytest.fixture
def extended():
    """An extended game that has just begun."""
    return Table("small-extended.toml").started()
