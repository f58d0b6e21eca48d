"""Debian's Chromium, by Playwright. A page that logs an error, or asks for anything off the hub, fails.

with chromium() as browser:
    page = browser.open(hub.link(viewer("ana")), phone=True)
"""

import asyncio
import atexit
import os
import re
import shutil
from contextlib import contextmanager
from functools import cache
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.parts import need

PATIENCE_MS = 30_000
DESK = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
# Loopback is a secure context and a LAN is not, so pages are opened under a name that leads to loopback.
LAN_NAME = "hub.test"
FLAGS = [
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--mute-audio",
]
# A page holds back a press that comes too soon after a change. This dates each press a minute later.
UNHURRIED = """{
  const real = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
  const later = { configurable: true, get() { return real.call(this) + 60_000; } };
  Object.defineProperty(MouseEvent.prototype, "timeStamp", later);
}"""

expect.set_options(timeout=PATIENCE_MS)


class Browser:
    def __init__(self, browser):
        self._browser = browser
        self._expected = []
        self.devices = []
        self.faults = []

    def open(self, url, phone=False, hasty=False, **options):
        """A page on a device of its own. `page.context.new_page()` is another tab on that device.

        Its user looks before each press, unless `hasty`: then a press counts as coming when it does.
        """
        url = url.replace("//127.0.0.1:", f"//{LAN_NAME}:")
        device = self._browser.new_context(
            **(PHONE if phone else DESK) | options, base_url=url, reduced_motion="reduce"
        )
        self.devices.append(device)
        if not hasty:
            device.add_init_script(UNHURRIED)
        device.set_default_timeout(PATIENCE_MS)
        device.on("console", self._note_message)
        device.on("weberror", lambda error: self.faults.append(f"uncaught: {error.error}"))
        device.on("request", lambda request: self._note_request(request.url, urlsplit(url).netloc))
        page = device.new_page()
        page.goto(url)
        return page

    def expect_error(self, pattern):
        """Let console errors that match pass, such as "403" or "ERR_INTERNET_DISCONNECTED"."""
        self._expected.append(pattern)

    def unexpected(self):
        return [fault for fault in self.faults if not any(re.search(p, fault) for p in self._expected)]

    def _note_message(self, message):
        # Chromium logs each breach of the content security policy as an error too.
        if message.type == "error":
            self.faults.append(f"{message.text} ({message.location.get('url')})")

    def _note_request(self, url, hub):
        if urlsplit(url).scheme not in ("data", "blob") and urlsplit(url).netloc != hub:
            self.faults.append(f"a request left the hub: {url}")


@cache
def _playwright():
    playwright = sync_playwright().start()
    loop = asyncio.get_running_loop()

    @atexit.register
    def stop():
        asyncio._set_running_loop(loop)
        playwright.stop()

    asyncio._set_running_loop(None)
    return playwright, loop


@cache
def _launched(program):
    environment = {**os.environ, "LANG": "C.UTF-8"}
    return _playwright()[0].chromium.launch(executable_path=program, args=FLAGS, env=environment)


@contextmanager
def chromium():
    """New devices in the one Chromium that a process's tests share.

    Enter it after the hub, so that its pages are closed before the hub stops.
    """
    # The same engine with no window around it opens a page in a third of the time.
    program = shutil.which("chromium-headless-shell") or need("chromium")
    # Playwright leaves its event loop marked as running, where other tests' asyncio code would find it.
    outer = asyncio._get_running_loop()
    asyncio._set_running_loop(_playwright()[1])
    try:
        if not _launched(program).is_connected():
            _launched.cache_clear()
        browser = Browser(_launched(program))
        try:
            yield browser
            assert not browser.unexpected(), browser.unexpected()
        finally:
            for device in browser.devices:
                device.close()
    finally:
        asyncio._set_running_loop(outer)


def check_access(page):
    """Fail on anything that axe finds on the page as it stands."""
    # A form is dimmed until its answer comes, and the stream can show the outcome sooner than that.
    expect(page.locator("[aria-busy]")).to_have_count(0)
    violations = Axe().run(page).response["violations"]
    found = [
        f"{v['id']}: {node['html'][:160]} {node['failureSummary']}" for v in violations for node in v["nodes"]
    ]
    assert not found, "\n".join([page.url, *found])
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth"), (
        f"{page.url} is wider than the screen"
    )


def hold_for_help(page):
    page.locator("#help").hover()
    page.mouse.down()
    expect(page.locator("#help-status p:visible")).to_have_count(1)
    page.mouse.up()
