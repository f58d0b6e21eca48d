import pytest

from hub.mqtt.broker import installation
from hub.mqtt.broker.installation import find_mosquitto, login_settings


def made(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


@pytest.mark.parametrize(
    ("variable", "within"),
    [
        ("CONDA_PREFIX", "sbin"),
        ("CONDA_PREFIX", "Library/bin"),
        ("PROGRAMFILES", "mosquitto"),
        ("MOSQUITTO_DIR", ""),
    ],
)
def test_it_is_found_where_conda_and_the_windows_installer_put_it(tmp_path, monkeypatch, variable, within):
    monkeypatch.setattr(installation, "UNIX_PLACES", ())
    monkeypatch.setenv("PATH", "/nowhere")
    assert find_mosquitto() is None
    monkeypatch.setenv(variable, str(tmp_path))
    program = made(tmp_path / within / "mosquitto")
    assert find_mosquitto() == str(program)


@pytest.mark.parametrize("pattern", ["lib/{}.so", "lib/x86_64-linux-gnu/mosquitto/{}.so", "sbin/{}.dll"])
def test_its_plugins_are_used_if_it_has_both(tmp_path, pattern):
    program = str(made(tmp_path / "sbin" / "mosquitto"))
    passwords = made(tmp_path / pattern.format("mosquitto_password_file"))
    assert login_settings(program) == "password_file passwords\nacl_file rights"
    rights = made(tmp_path / pattern.format("mosquitto_acl_file"))
    assert login_settings(program).splitlines() == [
        f"global_plugin {passwords}",
        "plugin_opt_password_file passwords",
        f"global_plugin {rights}",
        "plugin_opt_acl_file rights",
    ]
