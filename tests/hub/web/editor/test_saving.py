import pytest

from hub.web.editor import folder


@pytest.fixture
def game(organiser):
    return organiser.sample()


def test_an_edit_changes_one_line_and_undo_gives_back_every_byte(game):
    before = game.text
    game.set("safety.stop_word", "Lanterns")
    after = game.text
    assert after == before.replace('"Daylight"', '"Lanterns"')
    assert game.do("undo")["message"] == "Undone: changed stop word"
    assert game.text == before
    assert game.refusal("undo") == "There is nothing to undo."
    game.do("redo")
    assert game.text == after


def test_a_file_from_notepad_keeps_its_line_ends(game):
    game.folder.file.write_bytes(b"\xef\xbb\xbf" + game.text.replace("\n", "\r\n").encode())
    game.set("title", "Zoë")
    saved = game.folder.file.read_bytes()
    assert saved.count(b"\n") == saved.count(b"\r\n") > 100
    assert game.document["title"] == "Zoë"


def test_a_change_made_outside_stays_beside_one_from_an_older_page(game):
    seen = game.draft.version
    game.folder.file.write_text(game.text.replace("Daylight", "Sunrise") + "# typed by hand\n")
    game.do("set", keys=["safety", "phone"], value="555 0100", version=seen)
    assert (game.document["safety"]["stop_word"], game.document["safety"]["phone"]) == ("Sunrise", "555 0100")
    assert game.text.endswith("# typed by hand\n")


def test_nothing_overwrites_a_change_made_elsewhere(game):
    game.set("title", "Mine")
    seen, text = game.draft.version, game.text
    game.folder.file.write_text(text.replace("Daylight", "Sunrise"))
    clash = game.refusal("set", keys=["safety", "stop_word"], value="Lanterns", version=seen)
    assert clash.startswith("Stop word was changed in another tab or program")
    assert "another tab" in game.refusal("replace", text=text, version=seen)
    assert "another tab" in game.refusal("undo", version=seen)
    assert "nothing to undo" in game.refusal("undo")
    assert "another tab" in game.refusal("set", keys=["title"], value="X", version="from before a restart")


def test_a_save_by_another_program_in_the_middle_of_an_edit_wins(game, monkeypatch):
    theirs, rewrite = game.text + "# just saved\n", folder.rewrite
    monkeypatch.setattr(
        folder, "rewrite", lambda *given: game.folder.file.write_text(theirs) and rewrite(*given)
    )
    assert game.try_to("set", keys=["title"], value="Mine").status_code == 409
    assert game.text == theirs


def test_a_full_disk_leaves_the_file_whole_and_says_so(game, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = game.text
    monkeypatch.setattr("os.fsync", full)
    response = game.try_to("set", keys=["title"], value="Mine")
    assert (response.status_code, game.text) == (503, before)
    assert "No space left" in response.json["message"]
    assert [path.name for path in game.folder.path.iterdir()] == ["game.toml"]
    assert game.folder.history()["undo"] is None
