import shutil

import pytest
from playwright.sync_api import expect

from hub.app.copying import Copying
from hub.rounds import begin_round, forget_players
from hub.storage.running_copy import RunningCopy
from props.errors import PfahlerError
from props.gamefile import read_game
from tests.browser import chromium
from tests.hub.mqtt.wire import ANA, BRONZE, Wire
from tests.hubs import SMALL, DeskHub, Kernel, live_hub, viewer


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick" / "copy"


def copying_to(hub, folder):
    hub.client("host")
    hub.hub.secret_store.secret("staff", "gm")
    hub.hub.parts.add(copy := RunningCopy(hub.hub.rounds, SMALL, folder))
    hub.copying = Copying(hub.referee, copy)
    return hub


@pytest.fixture
def hub(tmp_path, stick):
    with Wire(SMALL, tmp_path / "data") as hub:
        yield copying_to(hub, stick)
        hub.copying.finish()


def turn(hub):
    hub.wait(2)
    hub.copying.do()
    return hub.copying.problem


def pulled_out(stick):
    """Another machine's hub on what the stick holds at this moment."""
    folder = stick.parent.parent / "second"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(stick, folder)
    return Wire(folder / "game.toml", folder, Kernel("another machine", 5))


def test_the_copy_follows_undos_late_reports_and_held_ones(hub, stick):
    steps = [
        lambda: hub.do("start"),
        lambda: hub.do("kill", player="ben"),
        lambda: hub.report("door-101", 1, uid=ANA),
        lambda: hub.do("undo", line=2),
        lambda: hub.referee.submit({"do": "tap", "node": "door-101", "tag": "key-bronze"}, "late", t=1),
        lambda: hub.report("wand", 1, boot="lost", uid=ANA, at_ms=5),
        lambda: hub.referee.rule_on(1, count=False),
    ]
    for step in steps:
        step()
        assert turn(hub) is None
        with pulled_out(stick) as second:
            assert list(second.referee.journal.entries()) == list(hub.referee.journal.entries())
            assert (second.referee.game.tables, second.referee.held) == (
                hub.referee.game.tables,
                hub.referee.held,
            )


def test_another_machine_goes_on_with_the_sign_ins_and_takes_what_nodes_send_again_once(hub, stick):
    token = hub.hub.secret_store.secret("players", "ana")
    code = hub.hub.secret_store.secret("codes", "props/key-bronze")
    hub.do("start")
    hub.report("door-101", 1, uid=BRONZE, at_ms=1000, sent_ms=1000)
    turn(hub)
    assert "It has every line" in hub.client().get("/evening").text
    hub.report("door-101", 2, uid=ANA, at_ms=3000, sent_ms=3000)
    assert "It is 1 line behind" in hub.client().get("/evening").text
    with pulled_out(stick) as second:
        assert second.report("door-101", 1, uid=BRONZE, at_ms=1000, sent_ms=60_000) == "unlocked"
        assert second.report("door-101", 2, uid=ANA, at_ms=3000, sent_ms=60_000) == "passed"
        assert (second.times(), second.referee.game.tables) == (hub.times(), hub.referee.game.tables)
        page = second.app.test_client().get(f"/c/{code}", headers={"Authorization": f"Bearer {token}"})
        assert page.status_code == 200


def test_it_keeps_the_end_of_a_past_round_and_forgets_with_the_hub(hub, stick):
    hub.client("ana")
    turn(hub)
    hub.do("hint", text="Last words for Ana")
    begin_round(hub.referee, hub.hub.rounds, read_game(SMALL))
    turn(hub)
    with pulled_out(stick) as second, second.hub.rounds.read(1) as past:
        assert (second.referee.round, past.last_line()) == (hub.referee.round, 1)
    forget_players(hub.referee, hub.hub.rounds, hub.hub.secret_store)
    assert turn(hub) is None
    assert not [p for p in stick.rglob("*") if p.is_file() and b'"ana"' in p.read_bytes().lower()]
    with pulled_out(stick) as second:
        assert second.referee.setup.players == {}


def test_a_stick_that_is_missing_is_told_and_caught_up_once_it_is_back(hub, stick):
    stick.parent.rmdir()
    hub.do("start")
    assert "Plug its disk in" in turn(hub)
    stick.parent.mkdir()
    assert turn(hub) is None
    with pulled_out(stick) as second:
        assert second.referee.last_line == 1


def test_a_stick_that_goes_without_an_error_is_told_and_one_that_was_wiped_is_filled_again(hub, stick):
    turn(hub)
    shutil.rmtree(stick.parent)
    hub.do("start")
    assert "Plug its disk in" in turn(hub)
    stick.parent.mkdir()
    for wiped in (stick, stick / "rounds"):
        assert turn(hub) is None
        shutil.rmtree(wiped)
        assert turn(hub) is None
        with pulled_out(stick) as second:
            assert second.referee.last_line == 1


@pytest.mark.slow
def test_the_page_sees_the_copy_catch_up(tmp_path, stick, mosquitto):
    with live_hub(SMALL, tmp_path / "data", mosquitto.address) as hub, chromium() as browser:
        hub.parts.add(copy := RunningCopy(hub.rounds, SMALL, stick))
        page = browser.open(hub.link(viewer("gm")))
        page.goto("/evening")
        hub.referee.submit({"do": "start"})
        expect(page.locator("#copy")).to_contain_text("It is 1 line behind")
        Copying(hub.referee, copy).finish()
        expect(page.locator("#copy")).to_contain_text("It has every line")


def test_a_stick_that_hangs_is_told(hub):
    turn(hub)
    hub.wait(11)
    assert "does not answer" in hub.copying.problem


def test_a_damaged_copy_is_made_again(hub, stick):
    hub.do("start")
    hub.copying.finish()
    (stick / "rounds" / "1.sqlite").write_bytes(b"")
    assert turn(hub) is None
    with pulled_out(stick) as second:
        assert second.referee.last_line == 1


def test_a_copy_on_which_play_went_on_is_not_written_over(hub, stick):
    hub.copying.finish()
    with DeskHub(SMALL, stick) as second:
        second.do("start")
    hub.do("tick")
    assert "holds play that this hub lacks" in turn(hub)
    with DeskHub(SMALL, stick) as second:
        assert second.referee.game.phase == "running"


def test_nor_is_another_hubs_copy_or_any_other_folder(hub, stick, tmp_path):
    with DeskHub(SMALL, tmp_path / "other") as other:
        copying_to(other, stick).copying.finish()
        assert "copy of another hub" in turn(hub)
        assert "holds other files" in turn(copying_to(other, tmp_path / "data"))
        with pytest.raises(PfahlerError, match="is in the data directory"):
            copying_to(other, tmp_path / "other" / "copy")
