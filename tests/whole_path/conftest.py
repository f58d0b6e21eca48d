import pytest

from tests.hubs import EXTENDED, SMALL
from tests.whole_path.night import Night


@pytest.fixture
def night(tmp_path, mosquitto, monkeypatch):
    with Night(SMALL, tmp_path, mosquitto, monkeypatch) as night:
        yield night


@pytest.fixture
def long_night(tmp_path, mosquitto, monkeypatch):
    with Night(EXTENDED, tmp_path, mosquitto, monkeypatch) as night:
        yield night
