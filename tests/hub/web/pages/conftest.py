import pytest

from tests.browser import chromium
from tests.hub.web.pages.reading import variant
from tests.hubs import SMALL, DeskHub, live_hub

SAFETY = {"safety": {"stop_word": "Daylight", "meeting_point": "The steps", "phone": "+1 (610) 555-0100"}}


@pytest.fixture
def desk(tmp_path):
    with DeskHub(variant(SMALL, tmp_path), tmp_path / "data") as desk:
        yield desk


@pytest.fixture
def hub(tmp_path):
    with live_hub(variant(SMALL, tmp_path, SAFETY), tmp_path / "data") as hub:
        yield hub


@pytest.fixture
def browser(hub):
    with chromium() as browser:
        yield browser
