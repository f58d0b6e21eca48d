import pytest

from tests.mosquitto import Mosquitto
from tests.nodes.played_hub import PlayedHub


@pytest.fixture
def broker():
    with Mosquitto() as broker:
        yield broker


@pytest.fixture
def played_hub(broker):
    with PlayedHub(broker.address) as hub:
        yield hub
