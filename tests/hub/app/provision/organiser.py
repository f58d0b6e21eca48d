"""Someone with a game file and a data directory, who provisions Pis."""

import shutil
from dataclasses import replace

from click.testing import CliRunner

from hub.app.commands import main
from hub.storage.secret_store import SecretStore
from nodes import config
from tests.parts import ROOT


class Organiser:
    def __init__(self, folder):
        self.game = folder / "night.toml"
        self.data = folder / "data"
        self.bundles = self.data / "bundles"
        self.secret_store = SecretStore(self.data)
        shutil.copy(ROOT / "tests/games/small.toml", self.game)

    def tries(self, *options, typed=None, **environment):
        words = ["provision", self.game, "--data", self.data, *options]
        unset = {"PFAHLER_BROKER": None, "PFAHLER_WIFI_PASSWORD": None}
        return CliRunner().invoke(
            main, [str(word) for word in words], input=typed, env=unset | environment, catch_exceptions=False
        )

    def provisions(self, *options, **environment):
        result = self.tries(*options, **environment)
        assert result.exit_code == 0, result.output
        return result.output

    def node(self, node_id):
        """Its settings, as the node program reads them."""
        return config.load(self.bundles / f"node-{node_id}/node.toml")

    def login_of(self, node_id):
        node = self.node(node_id)
        return replace(node.broker, user=node_id, password=node.password, ca_file=node.ca_file)


def contents(folder):
    """Every file with its rights, and every link."""
    return {
        str(path.relative_to(folder)): path.readlink()
        if path.is_symlink()
        else (path.stat().st_mode, path.stat().st_uid, path.stat().st_gid, path.read_bytes())
        for path in folder.rglob("*")
        if (path.is_symlink() or path.is_file()) and "__pycache__" not in path.parts
    }


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
