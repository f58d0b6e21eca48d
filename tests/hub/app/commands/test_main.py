import os
import subprocess

from click.testing import CliRunner

from hub.app.commands import main
from tests.hubs import SMALL
from tests.parts import PFAHLER


def test_a_mistyped_command_gets_the_nearest():
    result = CliRunner().invoke(main, ["chek", "game.toml"])
    assert (result.exit_code, 'Did you mean "check"?' in result.output) == (2, True)


def test_a_pipe_gets_utf_8_whatever_the_system_prefers():
    result = subprocess.run(
        [*PFAHLER, "replay", SMALL, "-"],
        input='{"t": 0, "do": "hint", "text": "Жук"}'.encode(),
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert "Жук" in result.stdout.decode(), result.stderr
