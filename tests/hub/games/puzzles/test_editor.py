"""Making a room in the editor."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from hub.games.puzzles import rehearsal
from tests.browser import check_access, chromium
from tests.hub.app.library.libraries import desk_library, live_library
from tests.hubs import TOKEN


@pytest.fixture
def organiser(tmp_path):
    with desk_library(tmp_path / "library") as organiser:
        yield organiser


@pytest.fixture
def room(organiser):
    return organiser.sample("puzzles")


def test_a_puzzle_of_each_kind_is_made_with_forms_alone_and_the_room_is_won(organiser):
    room = organiser.new("puzzles", "The study")
    room.do("add", keys=["nodes"], name="Shelf")
    room.do("add", keys=["props"], name="Lark")
    room.do("add", keys=["props"], name="Owl")
    for kind in ("place", "switches", "sequence", "collect", "code", "manual"):
        room.do("puzzle", name=kind, kind=kind)
    assert "Type the answer." in room.page("puzzles?thing=puzzles/code")
    assert "cannot be played yet" in room.page("try")
    room.do("add", keys=["puzzles", "place", "put"], name="shelf")
    room.set("puzzles.place.put.shelf", ["owl"])
    room.do("add", keys=["puzzles", "switches", "open"], name="shelf")
    room.do("add", keys=["puzzles", "sequence", "steps"])
    room.set("puzzles.sequence.steps.0.prop", "owl")
    room.set("puzzles.collect.node", "shelf")
    room.set("puzzles.collect.props", ["owl", "lark"])
    room.set("puzzles.code.answers", "0417\nnever, more")
    room.do("output", puzzle="code", name="The lamp", end="from", node="shelf")
    assert [finding.code for finding in room.draft.findings] == ["untagged"]
    game = room.draft.game
    assert game.puzzles["code"].answers == ("0417", "never, more")
    assert (game.outputs["lamp"].from_, game.relays["shelf"]) == ("code", ["lamp"])
    assert next(rehearsal.play(game, 1, 0, None)).result == "won"
    assert "is solved." in room.page("try?puzzle=code&do=answer/code&text=0417")


def test_three_idols_open_a_chest_with_one_form_for_each(organiser):
    room = organiser.new("puzzles", "The temple")
    assert room.status("puzzles").state != "done"
    room.do("puzzle", name="The idols", kind="place")
    for prop, node in (("The sun", "The north"), ("The moon", "The south"), ("The star", "The east")):
        room.do("solution", puzzle="idols", prop=prop, node=node)
    room.do("output", puzzle="idols", name="The magnet", end="until", node="The chest")
    room.do("sound", puzzle="idols", sound="latch")
    game = room.draft.game
    assert game.puzzles["idols"].put == {"north": ("sun",), "south": ("moon",), "east": ("star",)}
    assert (game.limit_s, game.relays, game.outputs["magnet"].until) == (3600, {"chest": ["magnet"]}, "idols")
    assert [(cue.puzzle, cue.sound) for cue in game.cues.values()] == [(("idols",), "latch")]
    assert "The sun on the north; the moon on the south;" in room.page("puzzles?thing=puzzles/idols")
    assert "Enrol these: the sun, the moon, the star." in room.finding("untagged").message


def test_a_solution_grows_by_names_that_the_room_has_and_makes_no_twins(room):
    before = room.draft.ids
    for _ in range(2):
        room.do("solution", puzzle="idols", prop="SUN IDOL", node="north  pedestal")
    room.do("solution", puzzle="idols", prop="Coin 1", node="north")
    room.do("solution", puzzle="chant", prop="", node="The Urn")
    room.do("solution", puzzle="lid", node="the altar", open="closed")
    room.do("solution", puzzle="offering", prop="moon", node="the urn")
    puzzles = room.draft.game.puzzles
    assert room.draft.ids == before
    assert puzzles["idols"].put["north"] == ("sun", "coin-1")
    assert puzzles["chant"].events[-2:] == (("chest", None), ("urn", None))
    assert puzzles["lid"].open == {"chest": True, "urn": False, "altar": False}
    assert puzzles["offering"].props == ("coin-1", "coin-2", "coin-3", "moon")


def test_a_new_prop_and_node_of_one_name_get_ids_of_their_own(room):
    for name in ("Book", "книга"):
        room.do("solution", puzzle="idols", prop=name, node=name)
    put = room.draft.game.puzzles["idols"].put
    assert (put["book"], put["node"]) == (("book-2",), ("prop",))
    assert "Name the prop" in room.refusal("solution", puzzle="idols", prop=" ", node="New")
    assert "uses no node" in room.refusal("solution", puzzle="word", prop="sun", node="urn")
    assert "no sound" in room.refusal("sound", puzzle="word", sound="kazoo")


def test_a_form_has_only_its_kinds_keys_and_a_new_kind_drops_the_old_ones(room):
    page = room.page("puzzles?thing=puzzles/word")
    assert "at-puzzles-word-answers" in page
    assert "at-puzzles-word-put" not in page
    room.set("puzzles.word.kind", "manual")
    assert not room.draft.findings


def test_arrows_are_drawn_and_taken_away_but_never_in_a_circle(room):
    for _ in range(2):
        room.do("link", first="word", then="lid")
    assert room.document["puzzles"]["lid"]["after"] == ["chant", "word"]
    assert "circle" in room.refusal("link", first="lid", then="idols")
    assert "no puzzle" in room.refusal("link", first="ghost", then="idols")
    room.do("unlink", first="idols", then="word")
    assert "after" not in room.document["puzzles"]["word"]


@pytest.mark.parametrize(
    ("keys", "value", "code"),
    [
        ("puzzles.idols.after", ["lid"], "circular"),
        ("puzzles.word.after", ["word"], "circular"),
        ("puzzles.offering.count", "7", "impossible"),
        ("puzzles.chant.optional", True, "not_optional"),
    ],
)
def test_a_finding_is_shown_at_its_field_and_mended_by_one_press(room, keys, value, code):
    room.set(keys, value)
    assert room.finding(code).about == tuple(keys.split("."))
    assert f'data-code="{code}"' in room.page(f"puzzles?thing=puzzles/{keys.split('.')[1]}")
    room.mend(code)
    assert not room.draft.findings


def test_a_file_full_of_faults_still_has_its_graph(room):
    text = room.text.replace('after = ["chant"]', 'after = ["ghost", 3]').replace('"sequence"', '"sequins"')
    room.do(
        "replace", text=text.replace('until = "chant"', "until = 4").replace("[screen]", "[screen]\nink = 3")
    )
    assert room.page("puzzles?thing=puzzles/chant").count('class="box ') == 6
    assert "Error" in room.page("screen")


def test_outputs_come_with_their_warning(room):
    for page in ("outputs", "puzzles?thing=puzzles/chant"):
        assert "Never lock a door that people pass through" in room.page(page)


def test_the_screen_takes_a_picture_and_tells_when_it_is_gone(room):
    photo = BytesIO()
    Image.new("RGB", (160, 90)).save(photo, "PNG")
    room.do("picture", keys=["screen", "picture"], value=("Temple.png", photo.getvalue()))
    name = room.draft.game.screen.picture
    assert f"files/{name}" in room.page("screen")
    (room.draft.folder / name).unlink()
    assert room.status("screen").state == "problem"


@pytest.mark.slow
def test_a_puzzle_is_added_and_joined_by_dragging(tmp_path):
    with live_library(tmp_path / "library") as organiser, chromium() as browser:
        room = organiser.sample("puzzles")
        page = browser.open(f"http://127.0.0.1:{organiser.site.hosting.network.port}/in/{TOKEN}")
        page.goto(f"/games/{room.id}/puzzles")
        page.get_by_text("A word is typed").click()
        page.get_by_label("Its name").fill("The year")
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.locator(".box.error")).to_contain_text("The year")
        page.get_by_label("Answers").fill("1886")
        page.get_by_label("Answers").blur()
        expect(page.locator("#solution")).to_contain_text("Type “1886”.")
        page.locator(".handle[data-first=lid]").drag_to(page.locator(".box[data-key=year]"))
        arrow = page.locator(".cutter[data-first=lid][data-then=year]")
        expect(arrow).to_have_count(1)
        assert room.document["puzzles"]["year"]["after"] == ["lid"]
        check_access(page)
        arrow.dispatch_event("click")
        expect(arrow).to_have_count(0)
        page.locator(".box[data-key=chant]").click()
        expect(page.locator("#solution")).to_contain_text("each within 10 s")
        page.get_by_label("Next, this prop").fill("The bone flute")
        page.get_by_label("is tapped at this node").fill("urn")
        page.keyboard.press("Enter")
        expect(page.locator("#solution")).to_contain_text("then the bone flute at the urn")
        expect(page.get_by_label("Next, this prop")).to_be_focused()
        page.goto(f"/games/{room.id}/rehearse")
        page.get_by_role("button", name="Rehearse").click()
        expect(page.locator("#report")).to_contain_text("The room can be won. 20 of 20")
        expect(page.locator("#report")).to_contain_text("needs tags on the bone flute.")
        page.set_viewport_size({"width": 390, "height": 780})
        for name in ("puzzles?thing=puzzles/chant", "screen", "try"):
            page.goto(f"/games/{room.id}/{name}")
            check_access(page)
