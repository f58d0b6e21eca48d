"""Ship's pictures: the sample voyage, on its Saturday evening."""

from contextlib import ExitStack

import pypdfium2
from PIL import Image
from playwright.sync_api import expect

from hub.games.ship import SPEC
from hub.printing import print_game
from hub.rules.viewer import GAME_MASTER, SCREEN
from nodes.simulated import SimulatedNode
from tests.browser import chromium
from tests.hub.games.ship.web.conftest import move_on
from tests.hubs import live_hub, viewer
from tests.screenshots import IMAGES, save

SATURDAY_EVENING = 26 * 3600 + 8 * 60
# The hub's clock only goes forward, so the voyage must lie ahead. 5 June 2099 is a Friday.
STARTS = "2099-06-05T18:00:00"

STORY = [
    *(
        {"do": "badge", "player": p, "on": True}
        for p in ["ada", "basil", "celeste", "dmitri", "finn", "greta"]
    ),
    {"do": "send", "player": "basil", "to": "ada", "text": "Will you take a turn on deck after dinner?"},
    {
        "do": "send",
        "player": "greta",
        "to": "ada",
        "text": "The sapphire is paste. I know.",
        "anonymous": True,
    },
    {"do": "reply", "player": "ada", "letter": "letter-2", "text": "You presume a great deal. Who are you?"},
    {"do": "reply", "player": "greta", "letter": "letter-3", "text": "Midnight, by the aft funnel."},
    {"do": "deposit", "player": "basil", "items": ["treaty"]},
    {"do": "deposit", "player": "celeste", "items": ["tarot", "hatpin"]},
    {"do": "give", "player": "celeste", "item": "receipt-2", "to": "ada"},
    {"do": "obtain", "player": "ada", "what": "Opera glasses"},
    {"do": "obtain", "player": "finn", "what": "A stick of dynamite", "price": 40, "note": "For the rats."},
    {"do": "obtain", "player": "greta", "what": "A set of lock picks", "price": 90},
    {"do": "challenge", "player": "dmitri", "to": "basil"},
    {"do": "confirm", "player": "basil", "by": "dmitri"},
    {"do": "declare", "player": "basil", "attack": "dmitri", "weapon": "sabre", "attack_dice": [6, 1]},
    {"do": "declare", "player": "dmitri", "evade_dice": [5]},
    {"do": "write", "as": "The Line", "faction": "Crew", "text": "There will be no rise in wages this year."},
    {"do": "reply", "player": "finn", "letter": "letter-5-finn", "text": "Then there will be no steam."},
    {"do": "write", "as": "The pilot", "everybody": True, "text": "Land ahead.", "at": "2099-06-07T09:30"},
    {"do": "acknowledge", "player": "ada", "number": 99},
    {"do": "tap", "node": "central", "tag": "celeste"},
]


def set_sail(hub):
    move_on(hub.referee, SATURDAY_EVENING - 20 * len(STORY))
    for given in STORY:
        move_on(hub.referee, hub.referee.clock.now() + 20)
        hub.referee.submit(given, f"player:{given['player']}" if "player" in given else "node:central")


def sample_ahead(folder):
    path = folder / "ship.toml"
    path.write_text(SPEC.read_sample().text.replace("2027-06-04T18:00:00", STARTS), encoding="utf-8")
    return path


def packet(hub):
    pdf = print_game(hub.referee.setup, hub.secret_store.secrets, "http://192.168.1.2:8080", only=["ada"]).pdf
    pages = [page.render(scale=1.2).to_pil() for page in pypdfium2.PdfDocument(pdf)]
    picture = Image.new("RGB", (sum(page.width + 8 for page in pages) + 8, pages[0].height + 16), "grey")
    for place, page in enumerate(pages):
        picture.paste(page, (8 + place * (page.width + 8), 8))
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(IMAGES / "ship-packet.png")


def take(folder):
    with live_hub(sample_ahead(folder), folder / "data") as hub, chromium() as browser:
        packet(hub)
        set_sail(hub)
        with ExitStack() as stations:
            for node in hub.referee.game.setup.nodes:
                stations.enter_context(SimulatedNode(node, hub.broker.address_for(node), folder / node))
            desk = browser.open(hub.link(GAME_MASTER))
            expect(desk.get_by_text("2 of 2 online")).to_be_visible()
            save(desk, "ship-desk")
            desk.goto("/plots")
            save(desk, "ship-plots")
        save(browser.open(hub.link(SCREEN), viewport={"width": 1280, "height": 720}), "ship-screen")
        ada = browser.open(hub.link(viewer("ada")), phone=True)
        save(ada, "ship-ticket")
        for name in ("sheet", "items", "mail"):
            ada.goto(f"/{name}")
            save(ada, f"ship-{name}")
        dmitri = browser.open(hub.link(viewer("dmitri")), phone=True)
        dmitri.goto("/fight")
        save(dmitri, "ship-fight")
