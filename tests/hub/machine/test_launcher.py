import json
import subprocess
import sys

from click.testing import CliRunner

from hub.app.commands import main
from hub.machine.launcher import launcher
from tests.parts import need

AWKWARD = 'Zoë\'s "games" $HOME `x` 100% \\ & more'
ECHO = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", AWKWARD]


def test_a_macs_launcher_passes_any_folder_on_as_it_is():
    printed = subprocess.run(["sh"], input=launcher(ECHO, "darwin").content, capture_output=True).stdout
    assert json.loads(printed) == [AWKWARD]


def test_a_linux_launcher_does_too(tmp_path):
    # With no terminal to open, GLib runs the command itself.
    entry = launcher(ECHO, "linux").content.replace(b"Terminal=true", b"Terminal=false")
    (tmp_path / "it.desktop").write_bytes(entry)
    printed = subprocess.run([need("gio"), "launch", tmp_path / "it.desktop"], capture_output=True).stdout
    assert json.loads(printed) == [AWKWARD]


def test_the_command_writes_one_that_can_be_run_and_a_second_replaces_it(tmp_path):
    for data in ("old", "new"):
        arguments = ["launcher", "--folder", str(tmp_path / "Desktop"), "--data", str(tmp_path / data)]
        assert CliRunner().invoke(main, arguments).exit_code == 0
    (path,) = (tmp_path / "Desktop").iterdir()
    assert path.stat().st_mode & 0o100
    assert f'"open" "--data" "{tmp_path / "new"}"' in path.read_text()
