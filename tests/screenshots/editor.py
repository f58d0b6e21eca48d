"""The pictures of the library, and of a building that is being drawn."""

from playwright.sync_api import expect

from tests.browser import chromium
from tests.hub.app.library.libraries import live_library
from tests.hubs import TOKEN
from tests.screenshots import save

PLACES = {
    "East wing": ("hall", [72, 8, 8, 48]),
    "Library": ("room", [24, 15, 22, 13]),
    "Archive": ("room", [24, 4, 14, 11]),
    "Lecture hall": ("room", [46, 12, 20, 16]),
    "Kitchen": ("room", [44, 36, 16, 14]),
    "Pantry": ("room", [44, 50, 11, 10]),
    "Chemistry lab": ("room", [80, 12, 14, 15]),
    "Music room": ("room", [80, 37, 14, 13]),
    "Main stairs": ("stairs", [28, 36, 9, 9]),
}
EXITS = (("hall-1", [24, 32]), ("hall-2", [76, 8]), ("hall-2", [76, 56]))


def draw(game, name, kind, box, floor=1):
    place = game.do("draw", kind=kind, box=box, floor=floor)["show"].rpartition("/")[2]
    game.set(f"places.{place}.name", name)


def take(folder):
    with live_library(folder / "library") as organiser, chromium() as browser:
        for rules in ("puzzles", "ship"):
            organiser.sample(rules)
        game = organiser.new()
        for name, (kind, box) in PLACES.items():
            draw(game, name, kind, box)
        for place, point in EXITS:
            game.do("exit", place=place, point=point)
        draw(game, "Gallery", "hall", [24, 28, 36, 8], floor=2)
        draw(game, "Attic", "room", [24, 15, 22, 13], floor=2)
        for name in ("Sam", "Ana", "Ben", "Cho", "Dee"):
            game.do("add", keys=["players"], name=name)
        game.set("safety.meeting_point", "The front steps")
        game.set("safety.phone", "555 0100")
        game.do("plan", depth=3)

        url = f"{organiser.site.hosting.network.own_url}/library/in/{TOKEN}"
        page = browser.open(url, viewport={"width": 1440, "height": 720})
        # It names the temporary folder.
        page.get_by_text("Everything is kept on this computer").evaluate("note => note.remove()")
        save(page, "library")
        page.set_viewport_size({"width": 1440, "height": 860})
        page.goto(f"/games/{game.id}/building?thing=places/room-2")
        expect(page.locator("#tool-help")).not_to_be_empty()
        save(page, "editor")
