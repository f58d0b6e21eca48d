"""The checks that every browser test relies on can fail."""

import pytest

from tests.browser import check_access

pytestmark = pytest.mark.slow


def test_a_breach_of_the_policy_a_stray_request_and_a_nameless_button_are_caught(hub, browser):
    page = browser.open(f"{hub.url}/in")
    with page.expect_console_message():
        page.evaluate(
            "document.body.insertAdjacentHTML('beforeend', '<p style=\"top: 0\"><button></button>')"
        )
    assert "Content Security Policy" in browser.unexpected()[0]
    with pytest.raises(AssertionError, match="button-name"):
        check_access(page)
    # The same hub, by another name.
    page.goto(f"{hub.url}/in")
    assert any("left the hub" in fault for fault in browser.unexpected())
    browser.expect_error("Content Security Policy|left the hub")
