from tests.hub.web.pages.conftest import browser, desk, hub, running_chromium

__all__ = ["browser", "desk", "hub", "running_chromium"]
