from tests.hub.web.pages.conftest import browser, hub, running_chromium

__all__ = ["browser", "hub", "running_chromium"]
