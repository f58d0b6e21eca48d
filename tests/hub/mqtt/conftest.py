import pytest

from tests.hub.gateway.wire import Wire
from tests.hubs import SMALL


@pytest.fixture
def wire(tmp_path):
    with Wire(SMALL, tmp_path / "data") as wire:
        wire.do("start")
        yield wire
