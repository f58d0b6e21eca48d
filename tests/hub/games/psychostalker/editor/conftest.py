import pytest

from tests.hub.app.library.libraries import desk_library


@pytest.fixture
def organiser(tmp_path):
    with desk_library(tmp_path / "library") as organiser:
        yield organiser
