from tests.hub.web.pages.conftest import browser, desk, hub

__all__ = ["browser", "desk", "hub"]
