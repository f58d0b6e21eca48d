import pytest

from tests.hub.mqtt.wire import Wire
from tests.hubs import SMALL


@pytest.fixture
def wire(tmp_path):
    with Wire(SMALL, tmp_path / "data") as wire:
        wire.do("start")
        yield wire
