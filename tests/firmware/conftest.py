import pytest

from tests.firmware.rig import Rig


@pytest.fixture
def rig():
    with Rig() as rig:
        rig.run(0.1)
        yield rig
