from click.testing import CliRunner

from hub.app.commands import main
from tests.hubs import SMALL, DeskHub


def test_deleting_the_players_data_leaves_no_name_in_a_bundle(tmp_path):
    game, data = tmp_path / "game.toml", tmp_path / "data"
    game.write_text(SMALL.read_text().replace('"Ana"', '"Anastasia Sample"'))

    def files_with_the_name():
        return [file for file in data.rglob("*") if file.is_file() and b"Anastasia" in file.read_bytes()]

    CliRunner().invoke(main, ["provision", str(game), "--data", str(data)])
    assert files_with_the_name()
    with DeskHub(game, data) as night:
        assert night.client().post("/evening/forget", json={}).json["ok"]
    assert files_with_the_name() == []
    assert (data / "bundles" / "node-wand" / "node.toml").exists()
