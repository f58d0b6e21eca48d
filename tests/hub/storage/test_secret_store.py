import pytest

from hub.storage.secret_store import SecretStore
from props.errors import PfahlerError
from tests.hubs import SMALL, DeskHub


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


@pytest.mark.parametrize("left", [None, b"", bytes(300), b'{"staff": ['])
def test_a_lost_or_damaged_file_comes_back_from_its_copy_and_that_is_told(tmp_path, left):
    code, file = SecretStore(tmp_path).secret("codes", "props/key"), tmp_path / "secrets.json"
    file.unlink() if left is None else file.write_bytes(left)
    store = SecretStore(tmp_path)
    assert (store.owner("codes", code), code in file.read_text()) == ("props/key", True)
    assert "put back from its copy" in store.repaired
    assert [path.read_bytes() for path in tmp_path.glob("set-aside/*")] == [left] * (left is not None)
    assert (tmp_path / "backups" / "secrets.json").stat().st_mode & 0o077 == 0


def test_a_hub_copies_a_file_from_before_there_were_copies(tmp_path):
    (tmp_path / "secrets.json").write_text('{"codes": {"props/key": "ABCDE"}}')
    with DeskHub(SMALL, tmp_path) as hub:
        hub.chores.do()
    (tmp_path / "secrets.json").unlink()
    with DeskHub(SMALL, tmp_path, hub.kernel) as hub:
        hub.chores.do()
        assert hub.hub.secret_store.known("codes") == {"props/key": "ABCDE"}
        assert [notice["code"] for notice in hub.hub.notices.standing()] == ["secrets_restored"]
