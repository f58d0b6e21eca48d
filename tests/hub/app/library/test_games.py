import zipfile
from io import BytesIO

import pytest

from hub.app.library import transfer
from hub.games import installed
from hub.last_print import remember_print
from tests.hub.app.library.libraries import Editing
from tests.hubs import SMALL, TOKEN


def titles(organiser, shelf="games"):
    return sorted(game["title"] for game in organiser.get("/api/games").json[shelf])


def test_only_the_game_master_sees_or_changes_games(organiser):
    game, client = organiser.new(), organiser.client
    assert client.get("/healthz").json == {"ok": True}
    for path in ("/api/games", "/games", f"/games/{game.id}/", f"/games/{game.id}/export/game"):
        assert client.get(path).status_code == 401
    assert client.post("/library/do/new", json={"rules": "ship"}).status_code == 401
    assert client.get("/api/games", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert client.get(f"/in/{TOKEN}").location == "/games"
    assert client.get("/api/games").json["games"][0]["title"] == "Lights out"
    from_elsewhere = client.post(
        "/library/do/new", json={"rules": "ship"}, headers={"Origin": "http://x.test"}
    )
    assert from_elsewhere.status_code == 403


def test_guessing_shuts_out_even_the_right_token(organiser):
    statuses = [organiser.client.get(f"/in/guess-{n}").status_code for n in range(11)]
    assert statuses == [401] * 10 + [429]
    assert organiser.client.get(f"/in/{TOKEN}").status_code == 429


@pytest.mark.parametrize("rules", installed())
def test_every_installed_kind_can_be_made_with_no_fault(organiser, rules):
    game = organiser.new(rules, '  Zoë’s  <night> "1" ')
    assert game.draft.is_valid
    assert titles(organiser) == ['Zoë’s <night> "1"']
    assert "<night>" not in organiser.get("/games").text


def test_games_of_one_name_are_kept_apart_through_copying_and_archiving(organiser):
    first, second = organiser.new(), organiser.new()
    organiser.do("copy", game=first.id)
    organiser.do("archive", game=first.id)
    third = organiser.new(title="Lights out")
    assert (second.id, third.id) == ("lights-out-2", "lights-out")
    assert titles(organiser, "archived") == ["Lights out"]
    organiser.do("bring-back", game=first.id)
    assert titles(organiser) == ["Lights out"] * 3 + ["Lights out (copy)"]
    assert organiser.post("/library/do/archive", {"game": "../games/lights-out"}).status_code == 404


def test_an_export_holds_the_game_and_its_sounds_and_no_secret(organiser):
    game = organiser.bring(SMALL)
    game.do("add", keys=["cues"], name="Bang")
    game.do("cue-file", key="sound", cue="bang", value=("Bang!.WAV", b"RIFF and so on"))
    game.set("wifi.name", "Club")
    game.set("wifi.password", "a-wifi-password")
    game.do("print", url="192.0.2.7:8080", paper="a4")
    (game.folder.data / "bundles").mkdir()
    (game.folder.data / "bundles" / "secret.wav").write_text("a node's password")
    game.do("add", keys=["cues"], name="Leak")
    game.set("cues.leak.sound", "data/bundles/secret.wav")

    exported = organiser.get(f"/games/{game.id}/export/game").data
    sound = game.document["cues"]["bang"]["sound"]
    with zipfile.ZipFile(BytesIO(exported)) as archive:
        assert archive.namelist() == ["game.toml", sound]
        assert b"a-wifi-password" not in archive.read("game.toml")
    twin = Editing(organiser, organiser.do("import", value=("x.pfahler", exported))["game"])
    assert twin.document == {key: value for key, value in game.document.items() if key != "wifi"}
    assert (twin.folder.path / sound).read_bytes() == b"RIFF and so on"


def test_a_zipped_folder_is_imported_without_its_data_or_anything_outside_it(organiser, tmp_path):
    names = [
        "night/data/secrets.json",
        "night/data/x.wav",
        "night/../out.wav",
        "/night/a.wav",
        "night/run.sh",
    ]
    packed = transfer.zipped(
        {"night/game.toml": SMALL.read_bytes(), "night/a b.mp3": b"x"} | dict.fromkeys(names, b"x")
    )
    game = Editing(organiser, organiser.do("import", value=("night.zip", packed.read()))["game"])
    assert sorted(path.name for path in game.folder.path.rglob("*")) == ["a b.mp3", "game.toml"]
    assert not list(tmp_path.rglob("out.wav"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "not a game"),
        (b"%PDF-1.7", "Choose a file that Export has made"),
        (b"Name,Role\nAna,victim\n", "A list of players is imported"),
        (transfer.zipped({"game.toml": b"format = 1\ntitle"}).read(), "line 2"),
        (b'format = 1\nrules = "chess"\n', "chess"),
        (b"PK\x03\x04 cut short", "damaged"),
        (transfer.zipped({"notes.txt": b"x"}).read(), "no game.toml"),
        (transfer.zipped({"game.toml": b"#" * 1_000_001}).read(), "over the limit"),
    ],
    ids=range(8),
)
def test_what_is_no_game_is_refused_with_the_reason_and_leaves_nothing(organiser, content, said):
    response = organiser.post("/library/do/import", {"value": ("it.pfahler", content)})
    assert response.status_code == 400
    assert said in response.json["message"]
    assert titles(organiser) == []


def test_an_archive_that_swells_is_refused_before_it_is_unpacked(organiser, monkeypatch):
    monkeypatch.setattr(transfer, "LARGEST_UNPACKED", 100_000)
    packed = transfer.zipped({"game.toml": SMALL.read_bytes(), "a.wav": bytes(100_000)}).read()
    assert (
        "over the limit" in organiser.post("/library/do/import", {"value": ("a.zip", packed)}).json["message"]
    )


def test_a_broken_game_does_not_hide_the_others_and_opens_at_its_file(organiser):
    broken, binary, _ = organiser.new(title="A"), organiser.new(title="B"), organiser.new(title="C")
    broken.folder.file.write_text('title = "A\n')
    binary.folder.file.write_bytes(b"%PDF-")
    assert titles(organiser) == ["C", "a", "b"]
    assert organiser.get("/games").status_code == 200
    assert organiser.get("/games/a/building").location == "/games/a/file"
    assert "a quotation mark is not closed" in broken.page("file")
    broken.do("replace", text=SMALL.read_text())
    assert broken.draft.is_playable


def test_the_switch_says_where_to_go_and_whether_a_phone_got_through(organiser):
    network = organiser.site.hosting.network
    assert "Only this computer" in organiser.get("/games").text
    network.host = network.wanted = "0.0.0.0"
    for own in ("127.0.0.1", "192.0.2.7"):
        network.note_request(own)
    page = organiser.get("/games").text
    assert "http://192.0.2.7:8080" in page
    assert "No phone has got through" in page
    network.note_request("192.0.2.44")
    assert "A phone has got through: 192.0.2.44" in organiser.get("/games").text
    assert "This phone can reach the hub" in organiser.client.get("/library/hello").text


def test_play_warns_while_phones_are_shut_out_or_the_cards_lead_elsewhere(organiser):
    game, network = organiser.bring(SMALL), organiser.site.hosting.network
    assert "No phone or node can connect yet" in game.page("play")
    network.host = network.wanted = "0.0.0.0"
    game.folder.data.mkdir(exist_ok=True)
    remember_print(game.folder.data, "http://192.0.2.7:8080", "a4")
    assert "banner warn" not in game.page("play")
    remember_print(game.folder.data, "http://192.0.2.9:8080", "a4")
    assert "The printed QR codes lead to http://192.0.2.9:8080" in game.page("play")


def test_the_first_page_names_the_samples(organiser):
    assert "The S.S. Halcyon" in organiser.get("/games").text


def test_a_game_whose_own_check_breaks_does_not_take_the_list_down(organiser, monkeypatch):
    game = organiser.new("ship")
    monkeypatch.setattr(game.draft.spec.game, "check", lambda _: 1 / 0)
    assert organiser.get("/games").status_code == 200
    assert "ZeroDivisionError" in game.page()
