"""Follows the guide's command-line way: each command as written, but for the ports, and each button.

The way through the editor is played in tests/hub/games/psychostalker/editor/.
"""

import re
import shlex
import subprocess
from contextlib import ExitStack

import pypdfium2
import pytest
from playwright.sync_api import expect

from props.gamefile import read_game
from tests.browser import chromium
from tests.docs.follow import commands
from tests.docs.pages import text_of
from tests.hub.app.library.libraries import live_library
from tests.hubs import TOKEN, Api, HubProcess
from tests.nodes.process import VirtualNode
from tests.parts import PFAHLER, until

GUIDE = "first-night.md"
IN_THE_BROWSER, _, ON_THE_COMMAND_LINE = text_of(GUIDE).partition("\n## The other way")


class Reader:
    """Presses what the guide sets in bold, in the guide's order, and nothing else."""

    def __init__(self, page):
        self.page = page
        self.to_press = re.findall(r"\*\*(.*?)\*\*", ON_THE_COMMAND_LINE)

    def press(self, name, within=None):
        assert self.to_press.pop(0) == name
        words = re.compile(rf"^\s*{name}\s*\d*\s*$")
        (within or self.page).locator("a:visible, button:visible").filter(has_text=words).click()


def type_commands(folder, stack):
    hub, nodes = None, {}
    for program, *words in map(shlex.split, commands(GUIDE)):
        if program == "pfahler-node":
            flags = [word.replace(":1883", f":{hub.broker_port}") for word in words[2:-2]]
            assert (words[:2], words[-2]) == (["run", "--virtual"], "--data")
            nodes[flags[1]] = stack.enter_context(VirtualNode(folder / flags[1], *flags))
        elif words[0] == "hub":
            hub = stack.enter_context(
                HubProcess(folder / words[1], folder / "pfahler-data", None, *words[2:])
            )
        elif words != ["open"]:
            subprocess.run([*PFAHLER, *words], cwd=folder, check=True)
    for node in nodes.values():
        node.prints("light idle")
    return hub, nodes


def print_props(reader):
    page = reader.page
    reader.press("Set-up")
    page.get_by_label("Meeting point").fill("The front steps")
    page.get_by_label("phone").first.fill("555 0100")
    reader.press("Save", page.locator("#safety"))
    expect(page.locator(".toast")).to_contain_text("safety")
    page.get_by_label("for the QR codes").fill("http://192.168.8.2:8080")
    with page.expect_download() as download:
        reader.press("Make the PDF")
    with pypdfium2.PdfDocument(download.value.path()) as pdf:
        assert "555 0100" in "".join(sheet.get_textpage().get_text_range() for sheet in pdf)


def enrol(reader, node, game):
    reader.press("Start enrolling")
    setup = read_game(game).game
    uids = {thing: f"04A1B2{number:02X}" for number, thing in enumerate(setup.tagged)}
    for thing, uid in uids.items():
        expect(reader.page.locator("#awaited")).to_have_text(setup.name_of(thing), ignore_case=True)
        node.type(uid)
    expect(reader.page.locator("#enrol")).to_contain_text("Everything has a tag")
    reader.press("Write to the game file")
    reader.press("Save these changes")
    until(lambda: read_game(game).game.tag_owners == {uid: thing for thing, uid in uids.items()}, "the file")
    return uids


def test_each_page_and_button_that_the_guide_names_is_in_the_editor_or_on_the_dashboard(tmp_path):
    with live_library(tmp_path) as organiser:
        game = organiser.new()
        game.do("exit", place="hall-1")
        for name in ("Sam", "Ana"):
            game.do("add", keys=["players"], name=name)
        game.do("add", keys=["nodes"], name="Landing")
        pages = [game.page(name) for name in ("building", "players", "plan", "print", "enrol", "play")]
        game.do("play")
        for path in ("/games", "/", "/setup", "/players"):
            pages.append(organiser.get(path).text)
    shown = {" ".join(text.split()) for page in pages for text in re.split(r"<[^>]*>", page)}
    assert {" ".join(words.split()) for words in re.findall(r"\*\*([^*]+)\*\*", IN_THE_BROWSER)} - shown == {
        "+"
    }


@pytest.mark.slow
def test_from_an_empty_folder_to_a_started_game(tmp_path):
    with ExitStack() as stack:
        hub, nodes = type_commands(tmp_path, stack)
        page = stack.enter_context(chromium()).open(f"{hub.url}/in/{TOKEN}")
        reader = Reader(page)
        print_props(reader)
        uids = enrol(reader, nodes["exit-front"], tmp_path / "night" / "game.toml")

        taps = len(hub.journal())
        for node in nodes.values():
            node.type(uids["sam"])
        until(lambda: len(hub.journal()) == taps + len(nodes), "each node to be tested")
        expect(page.locator("#hiding")).to_contain_text("on the front exit")
        reader.press("Switch placing on", page.locator("#hiding"))
        expect(page.locator("#hiding")).to_contain_text("Placing is on")
        nodes["door-204"].type(uids["weapon-1"])
        until(lambda: hub.state()["props"]["weapon-1"]["moved"], "the weapon to be placed")

        reader.press("Players")
        reader.press("Sign-in", page.locator("[data-key='player:ana']"))
        expect(page.locator("dialog[open] img.qr")).to_be_visible()
        page.keyboard.press("Escape")
        reader.press("Dashboard")
        for done in ("can be won", "is heard", "is test-tapped", "has a tag", "are filled in"):
            expect(page.locator("#checklist .good", has_text=done)).to_be_visible()
        reader.press("Start", page.locator("#masthead"))
        for node in nodes.values():
            node.prints("light locked")
        assert not reader.to_press
        assert Api(hub.url, hub.get("/api/links")["ana"]["token"]).state()["phase"] == "running"
        nodes["exit-front"].type(uids["key-gold"])
        nodes["exit-front"].prints("light unlocked")
