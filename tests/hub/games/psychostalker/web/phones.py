"""What people do with the pages, in a browser."""

from playwright.sync_api import expect

from tests.hubs import viewer


def phones(browser, hub, *players):
    return [browser.open(hub.link(viewer(player)), phone=True) for player in players]


def scan(phone, hub, thing):
    """As a camera app does it: in a new tab, which stays open."""
    tab = phone.context.new_page()
    tab.goto(f"/c/{hub.secret_store.secret('codes', thing)}")
    return tab


def press(page, label):
    # A tab in the background draws once a second, and a click waits for two frames.
    page.bring_to_front()
    page.get_by_role("button", name=label, exact=True).click()


def agree(page, label):
    press(page, label)
    press(page, "Yes")


def told(page, words):
    expect(page.locator(".toast")).to_contain_text(words)


def door(dashboard, door_id):
    return dashboard.locator(f'#map [data-load="/correct/doors/{door_id}"]')


def place(dashboard, place_id):
    return dashboard.locator(f'[data-place="{place_id}"]')
