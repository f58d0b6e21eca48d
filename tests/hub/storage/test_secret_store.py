import pytest

from hub.storage.secret_store import SecretStore
from props.errors import PfahlerError


def test_a_secret_is_made_once_and_kept_private(tmp_path):
    token = SecretStore(tmp_path).secret("players", "ana")
    assert SecretStore(tmp_path).secret("players", "ana") == token
    assert (tmp_path / "secrets.json").stat().st_mode & 0o077 == 0


def test_a_running_hub_sees_the_codes_that_another_command_makes(tmp_path):
    hub, printer = SecretStore(tmp_path), SecretStore(tmp_path)
    token = hub.secret("staff", "gm")
    assert hub.owner("codes", printer.secret("codes", "props/key")) == "props/key"
    assert printer.owner("staff", token) == "gm"


def test_a_damaged_file_is_named_and_not_replaced(tmp_path):
    (tmp_path / "secrets.json").write_text('{"staff": [')
    with pytest.raises(PfahlerError, match=r"secrets\.json is damaged"):
        SecretStore(tmp_path).secret("staff", "gm")
    assert (tmp_path / "secrets.json").read_text() == '{"staff": ['


def test_a_file_of_a_later_format_is_not_written_over(tmp_path):
    (tmp_path / "secrets.json").write_text('{"format": 2}')
    with pytest.raises(PfahlerError, match="Upgrade"):
        SecretStore(tmp_path).secret("staff", "gm")
    assert (tmp_path / "secrets.json").read_text() == '{"format": 2}'
