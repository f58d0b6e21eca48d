from io import BytesIO

import pytest
from PIL import Image

from hub.web.editor.pictures import LARGEST_PICTURE
from tests.hubs import SMALL, DeskHub


@pytest.fixture
def game(organiser):
    """Its one hall has the box [24, 28, 48, 8]."""
    return organiser.new()


def draw(game, kind, box, floor=1):
    return game.do("draw", kind=kind, box=box, floor=floor)["show"].rpartition("/")[2]


def doors(game):
    return [(door["from"], door["to"]) for door in game.document["doors"].values()]


def picture(size=(300, 200), kind="PNG", mode="RGB", **options):
    saved = BytesIO()
    Image.new(mode, size).save(saved, kind, **options)
    return f"plan.{kind.lower()}", saved.getvalue()


def test_what_touches_is_connected(game):
    lab, store = draw(game, "room", [24, 16, 12, 12]), draw(game, "room", [24, 8, 12, 8])
    corner, wing = draw(game, "room", [36, 8, 12, 20]), draw(game, "hall", [72, 10, 8, 40])
    assert doors(game) == [("hall-1", lab), (lab, store), ("hall-1", corner)]
    stairs, upstairs = draw(game, "stairs", [16, 28, 8, 8]), draw(game, "hall", [24, 28, 30, 8], floor=2)
    places = game.document["places"]
    assert (places[wing]["joins"], places[stairs]["joins"]) == (["hall-1"], ["hall-1", upstairs])
    assert game.draft.is_valid


def test_a_room_that_touches_nothing_is_shown_as_cut_off_until_it_is_moved_to_a_hall(game):
    game.do("exit", place="hall-1")
    room = draw(game, "room", [2, 2, 10, 10])
    assert game.status("building").text == "1 place cut off"
    game.do("arrange", place=room, box=[30, 36, 10, 10], floor=1)
    assert game.status("building") == ("done", "1 room, 1 exit")


def test_a_door_keeps_its_rooms_name_until_it_has_its_own(game):
    room = draw(game, "room", [24, 16, 12, 12])
    game.do("connect", kind="door", **{"from": "hall-1", "to": room})
    game.set("doors.door-1.name", "The green door")
    game.set(f"places.{room}.name", "Library")
    assert [door["name"] for door in game.document["doors"].values()] == ["The green door", "Library door 2"]


def test_an_exit_comes_locked_moves_with_its_hall_and_takes_its_lock_and_node_away(game):
    game.do("exit", place="hall-1", point=[23, 31])
    game.do("node", door="exit-west", value=True)
    assert game.document["props"]["lock-exit-west"] == {"kind": "lock", "make": "gold", "on": "exit-west"}
    game.do("arrange", place="hall-1", box=[34, 38, 48, 8], floor=1)
    assert game.document["doors"]["exit-west"]["point"] == [34, 41]
    game.do("remove", keys=["doors", "exit-west"])
    assert (list(game.document["props"]), game.document["nodes"]) == (["key-gold"], {})


def test_the_first_change_to_a_typed_building_moves_nothing_else(organiser):
    game = organiser.sample()
    sound = game.draft.digest()
    game.do("arrange", door="door-101", point=[20, 28])
    assert all("box" in place for place in game.document["places"].values() if place["kind"] != "outside")
    assert game.draft.digest() == sound


@pytest.mark.parametrize(
    ("action", "given"),
    [
        ("draw", {"kind": "moat", "floor": 1}),
        ("draw", {"kind": "room", "floor": 999}),
        ("draw", {"kind": "room", "floor": 1, "box": [1, 2, "3"]}),
        ("arrange", {"place": "grounds", "box": [1, 2, 3, 4]}),
        ("connect", {"from": "hall-1", "to": "hall-1"}),
        ("connect", {"kind": "opening", "from": "hall-1", "to": "grounds"}),
        ("remove-floor", {"floor": 1}),
        ("plan", {}),
    ],
)
def test_what_cannot_be_drawn_is_refused(game, action, given):
    assert game.refusal(action, **given)


@pytest.mark.parametrize(("rooms", "keys"), [(0, 1), (1, 2), (5, 3)])
def test_a_plan_stocks_the_building_as_deeply_as_it_allows(game, rooms, keys):
    for _ in range(rooms):
        game.do("draw", kind="room", floor=1, beside="hall-1")
    for name in ("Sam", "Ana", "Ben"):
        game.do("add", keys=["players"], name=name)
        game.do("exit", place="hall-1")
    game.do("plan", depth=3)
    assert game.draft.is_playable
    assert sum(prop["kind"] == "key" for prop in game.document["props"].values()) == keys
    assert ("has room for" in game.page("plan")) == (keys < 3)
    assert game.status("plan").state == "done"
    game.do("draw", kind="room", floor=1, beside="hall-1")
    assert game.status("plan").text == "Changed since"


@pytest.mark.parametrize(
    ("action", "given", "code", "about"),
    [
        ("set", {"keys": ["players", "sam", "role"], "value": "victim"}, "one_stalker", ("players",)),
        ("set", {"keys": ["players", "ana", "role"], "value": "stalker"}, "one_stalker", ("players",)),
        ("remove", {"keys": ["props", "weapon-1"]}, "too_few_weapons", ("props",)),
        ("remove", {"keys": ["props", "sign-ana"]}, "no_sign", ("props",)),
        ("remove", {"keys": ["props", "lock-exit-west"]}, "exit_unlocked", ("doors", "exit-west")),
        ("remove", {"keys": ["props", "key-gold"]}, "no_key", ("props", "lock-exit-west")),
        (
            "set",
            {"keys": ["props", "key-gold", "at"], "value": "grounds"},
            "irretrievable",
            ("props", "key-gold"),
        ),
        ("set", {"keys": ["extended"], "value": True}, "no_artifact", ("props",)),
        ("set", {"keys": ["extended"], "value": True}, "no_clues", ("props",)),
    ],
)
def test_a_finding_stands_at_what_it_concerns_and_one_press_mends_it(game, action, given, code, about):
    game.do("exit", place="hall-1")
    for name in ("Sam", "Ana", "Ben"):
        game.do("add", keys=["players"], name=name)
    assert game.draft.is_playable
    game.do(action, **given)
    assert game.finding(code).about == about
    assert " = " not in game.finding(code).message
    game.mend(code)
    assert code not in [finding.code for finding in game.draft.findings]
    assert game.draft.is_valid


def test_a_props_form_follows_its_kind(game):
    game.do("add", keys=["props"], name="Note")
    game.set("props.note.kind", "clue")
    game.set("props.note.text", "Look up.")
    assert "at-props-note-make" not in game.page("props?thing=props/note")
    game.set("props.note.kind", "key")
    assert game.document["props"]["note"] == {"kind": "key", "at": "hall-1", "name": "Note"}
    assert game.finding("unreadable").about == ("props", "note", "make")


def test_a_lock_that_is_laid_somewhere_leaves_its_door_and_a_room_can_be_on_two_floors(game):
    game.do("exit", place="hall-1")
    game.set("props.lock-exit-west.at", "hall-1")
    assert game.document["props"]["lock-exit-west"] == {"kind": "lock", "make": "gold", "at": "hall-1"}
    room = draw(game, "room", [24, 16, 12, 12])
    for typed, meant in (("[1, 2]", [1, 2]), ("2 3", [2, 3])):
        game.set(f"places.{room}.floor", typed)
        assert game.document["places"][room]["floor"] == meant
    assert f'id="place-{room}"' in game.page("building?floor=3")


def test_a_photo_is_turned_upright_made_small_and_loses_the_cameras_notes(game):
    notes = Image.Exif()
    notes[0x0112], notes[0x010F] = 6, "A camera"
    game.do("photo", floor=1, value=picture((3000, 1500), "JPEG", exif=notes))
    with Image.open(game.folder.path / game.document["floors"]["1"]["photo"]) as kept:
        assert (kept.size, dict(kept.getexif())) == ((960, 1920), {})
    game.do("turn-photo", floor=1)
    served = game.organiser.get(f"/games/{game.id}/files/{game.document['floors']['1']['photo']}")
    assert Image.open(BytesIO(served.data)).size == (1920, 960)


@pytest.mark.parametrize("mode", ["1", "P", "LA", "RGBA", "I;16"])
def test_any_png_will_do(game, mode):
    game.do("photo", floor=1, value=picture(mode=mode))
    assert "<image" in game.page("building")


def test_a_photo_is_bounded_in_bytes_and_pixels_and_must_be_a_picture(game):
    assert "64 megapixels" in game.refusal("photo", floor=1, value=picture((8001, 8000), mode="1"))
    assert "limit of 20 MB" in game.refusal("photo", floor=1, value=("a.jpg", bytes(LARGEST_PICTURE + 1)))
    for upload in (("a.svg", b"<svg/>"), ("a.png", picture()[1][:60]), picture(kind="TIFF")):
        assert "no JPEG, PNG or WebP" in game.refusal("photo", floor=1, value=upload)
    assert not (game.folder.path / "photos").exists()


def test_the_dashboard_the_hiding_list_and_the_story_use_the_drawing_and_its_photo(organiser):
    game = organiser.bring(SMALL)
    game.do("draw", kind="room", floor=1, beside=game.document["start"])
    game.do("photo", floor=1, value=picture())
    photo = "/" + game.document["floors"]["1"]["photo"]
    with DeskHub(game.folder.file, game.folder.data) as hub:
        client = hub.client()
        dashboard = client.get("/").text
        assert all(dashboard.count(f'data-place="{place}"') == 1 for place in game.document["places"])
        assert all(f"/correct/doors/{door}" in dashboard for door in game.document["doors"])
        assert photo in dashboard
        assert photo in client.get("/setup").text
        assert client.get(photo, buffered=True).mimetype == "image/jpeg"
        assert hub.app.test_client().get(photo).status_code == 401
        hub.do("start")
        hub.do("end")
        hub.do("confirm_result")
        assert photo in client.get("/rounds/1").text
        assert "data:image/jpeg;base64," in client.get("/rounds/1/story.html").text
