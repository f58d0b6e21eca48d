import pytest
from playwright.sync_api import expect

from tests.browser import check_access, chromium, hold_for_help
from tests.hubs import Api, live_hub, viewer
from tests.parts import free_port

pytestmark = pytest.mark.slow

TV = {"width": 1280, "height": 720}
COUNT_NOTES = """{
  window.notes = 0;
  const source = AudioBufferSourceNode.prototype, start = source.start;
  source.start = function (...given) { window.notes++; return start.apply(this, given); };
}"""


@pytest.fixture
def room(game, tmp_path, mosquitto):
    with live_hub(game, tmp_path / "data", mosquitto.address) as hub, chromium() as browser:
        yield hub, browser


def press(page, name, sure=False):
    page.get_by_role("button", name=name).click()
    if sure:
        page.locator("#asking").get_by_role("button", name="Yes").click()


def test_a_team_is_seen_through_from_the_reset_to_the_next(room):
    hub, browser = room
    desk = browser.open(hub.link(viewer("gm")))
    screen = browser.open(hub.link(viewer("screen")), viewport=TV)
    phone = browser.open(hub.link(viewer("team")), phone=True)

    press(desk, "The north pedestal")
    desk.get_by_role("checkbox", name="The sun idol", exact=True).check()
    press(desk, "That is what lies there")
    expect(desk.locator("#reset .wrong")).to_contain_text("Take the sun idol off the north pedestal")
    desk.get_by_role("checkbox", name="Put the diary back").click()
    expect(desk.locator("#reset .done")).to_have_count(1)
    desk.get_by_label("The team’s name").fill("<i>Owls")
    press(desk, "Save")
    expect(screen.locator("#room-title")).to_contain_text("<i>Owls")
    check_access(desk)
    desk.locator("#start").click()
    expect(desk.locator("#question")).to_contain_text("not reset. Take the sun idol off")
    desk.locator("#asking").get_by_role("button", name="Yes").click()

    press(phone, "Ask for a hint", sure=True)
    expect(desk.locator("#alerts")).to_contain_text("The team asks for a hint.")
    press(desk, "Send the hint for The three idols")
    for page in (screen, phone):
        expect(page.locator("main")).to_contain_text("Look at the ceiling.")
    expect(desk.locator("#puzzle-idols")).to_contain_text("The sun stands alone.")
    press(desk, "+5 min")
    beside = desk.context.new_page()
    beside.goto("/puzzles/screen")
    expect(beside.locator(".hint")).to_have_text("Look at the ceiling.")
    expect(screen.locator(".dial")).to_contain_text("1:04:")
    check_access(screen)

    press(desk, "Solve The three idols", sure=True)
    for page in (screen, beside):
        expect(page.locator(".hint")).to_have_count(0)
    beside.close()
    expect(desk.locator("#graph .box.open")).to_have_count(3)
    expect(desk.locator("#outputs .on")).to_have_count(2)
    for page in (desk, phone):
        check_access(page)
    for puzzle in ("The chant", "Lid and urn"):
        press(desk, f"Solve {puzzle}", sure=True)
        expect(desk.locator("#puzzles .solved", has_text=puzzle)).to_have_count(1)
    phone.get_by_label("Her true name").fill("grosse göttin")
    press(phone, "Try it")
    expect(screen.locator("#verdict")).to_contain_text("the goddess lets you go")
    expect(screen.locator(".best .this")).to_contain_text("Owls")
    expect(phone.locator("#my-roll")).to_have_count(0)

    press(desk, "Next team")
    expect(desk.locator("#reset")).to_be_visible()
    expect(screen.locator(".dial")).to_have_text("1:00:00")
    for path in ("/puzzles/figures", "/", "/puzzles/try"):
        desk.goto(path)
        desk.set_viewport_size({"width": 390, "height": 780})
        check_access(desk)
    hold_for_help(phone)
    expect(screen.locator("#calls")).to_contain_text("The team calls for help")
    assert screen.locator("#calls").bounding_box() == {"x": 0, "y": 0, **TV}


def test_the_screen_comes_back_by_itself_and_chimes_once_for_a_hint(game, tmp_path, mosquitto):
    game.write_text(
        game.read_text(encoding="utf-8").replace("[screen]", '[screen]\nink = "#00ff00"'), "utf-8"
    )
    port = free_port()
    with chromium() as browser:
        browser.expect_error("ERR_|Failed to load")
        with live_hub(game, tmp_path / "data", mosquitto.address, port=port) as hub:
            api = Api(hub.url)
            api.do("start")
            api.do("hint", text="An old hint")
            screen = browser.open(hub.link(viewer("screen")), viewport=TV)
            screen.add_init_script(COUNT_NOTES)
            screen.reload()
            screen.mouse.click(5, 5)
            expect(screen.locator("#sound-on")).to_be_hidden()
            screen.evaluate("import('/static/cues/player.js').then((player) => player.load('chime'))")
            expect(screen.locator(".hint")).to_have_css("color", "rgb(0, 255, 0)")
            assert screen.evaluate("notes") == 0
            api.do("hint", text="A new hint")
            screen.wait_for_function("() => notes > 0")
        expect(screen.locator("#lost p")).to_be_visible()
        notes = screen.evaluate("notes")
        with live_hub(game, tmp_path / "data", mosquitto.address, port=port):
            api.do("edit", patch={"overtime": True})
            api.do("add_time", seconds=-3900)
            expect(screen.locator(".dial")).to_contain_text("+5:")
            expect(screen.locator(".hint")).to_have_text("A new hint")
            expect(screen.locator("#lost p")).to_be_hidden()
            assert screen.evaluate("notes") == notes
            screen.close()


def test_the_idols_are_tried_with_on_screen_props(room):
    hub, browser = room
    page = browser.open(hub.link(viewer("gm")))
    page.get_by_role("link", name="Try it", exact=True).click()
    page.get_by_role("link", name="The three idols").click()
    for prop, node in (("sun", "north"), ("moon", "south"), ("star", "south")):
        page.get_by_label(f"The {prop} idol", exact=True).check()
        press(page.locator(f"#node-{node}"), "Put down")
        expect(page.locator(f"#node-{node}")).to_contain_text(f"the {prop} idol")
    expect(page.locator("#said")).to_contain_text("“The three idols” is solved.")
    assert hub.referee.last_line == 0
