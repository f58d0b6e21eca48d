import pytest

from tests.hub.rules.psychostalker.table import Table


@pytest.fixture
def night():
    """A normal game that has just begun."""
    return Table().started()


@pytest.fixture
def long_night():
    """An extended game that has just begun."""
    return Table("small-extended.toml").started()
