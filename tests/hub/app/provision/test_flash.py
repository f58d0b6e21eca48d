"""`pfahler flash` with mpremote, against MicroPython on a pseudo-terminal."""

import json
import os
import signal
import threading

import pytest
from click.testing import CliRunner

from deploy.micro_image import micro_program
from hub.app.commands import main
from hub.app.provision import images
from hub.mqtt.broker import own_broker
from props.errors import PfahlerError
from props.protocol import Topics
from tests.hub.app.provision.plugged import TAG, Desk, Plugged, imaged_card
from tests.nodes.played_hub import PlayedHub
from tests.parts import free_port, need, until

WIFI = ("--wifi", "Café night", "--country", "uk")


def flash(organiser, *options, typed=None):
    words = ["flash", organiser.game, *options, "--data", organiser.data]
    environment = {"PFAHLER_WIFI_PASSWORD": 'it\'s \\ a "secret"', "PFAHLER_BROKER": None}
    return CliRunner().invoke(
        main, list(map(str, words)), input=typed, env=environment, catch_exceptions=False
    )


@pytest.mark.slow
def test_a_board_is_set_up_and_checked_and_then_logs_in_with_its_own_password(
    organiser, tmp_path, monkeypatch
):
    need("mosquitto")
    with own_broker(organiser.data, "127.0.0.1", 0, Topics(), organiser.secret_store, ["door-101"]) as broker:
        here = ("--hub-address", "127.0.0.1", "--broker-port", broker.address.port)
        with Plugged(tmp_path / "flash") as board:
            monkeypatch.setattr("click.confirm", board.looks)
            result = flash(
                organiser, "Door-101", *WIFI, *here, "--port", board.port, "--relay", "active-high"
            )
            assert result.exit_code == 0, result.output
            assert board.process.wait(30) == 3
        for finding in f"read {TAG}", "LED shows each colour", "button works", "relay switches", "is ready":
            assert finding in result.output
        settings = json.loads((board.flash / "node.json").read_bytes())
        assert settings["wifi"] == {"name": "Café night", "password": 'it\'s \\ a "secret"', "country": "GB"}
        assert settings["password"] == organiser.secret_store.known("nodes")["door-101"]
        assert settings["password"] not in result.output

        with PlayedHub(broker.address) as hub, Plugged(board.flash, arguments=["main.py"]):
            until(lambda: [report for report in hub.reports if report.get("uid") == TAG])
        assert hub.statuses[0]["version"] == micro_program().version


@pytest.mark.slow
def test_a_running_node_is_set_up_again_and_keeps_its_taps_only_as_the_same_node(organiser, tmp_path):
    def set_up(node, *arguments):
        with Plugged(tmp_path / "flash", "esp32", arguments=arguments) as board:
            if arguments:
                until(lambda: list(board.flash.glob("outbox/[0-9]")), "a tap to wait")
                # What Ctrl-C on its USB port does to a board.
                os.kill(board.process.pid, signal.SIGINT)
            nowhere = ("--hub-address", "127.0.0.1", "--broker-port", free_port())
            result = flash(organiser, node, *WIFI, *nowhere, "--port", board.port, "--no-check")
        assert result.exit_code == 0, result.output
        return list(board.flash.glob("outbox/[0-9]"))

    set_up("wand")
    assert set_up("wand", "-i", "main.py")
    assert not set_up("glove")


@pytest.mark.slow
def test_a_wiring_fault_names_the_boards_own_pins(organiser, tmp_path):
    with Plugged(tmp_path / "flash", "esp32") as board:
        board.bench.chips["near"].stuck_at = 0xFF
        bare = ("--led", "none", "--buzzer", "none", "--no-button")
        result = flash(organiser, "--country", "US", "--port", board.port, *bare, typed="wand\nnight\n")
    assert (result.exit_code, "SDA to GPIO 21, RST to GPIO 22" in result.output) == (1, True), result.output


def test_the_wifi_is_the_game_files_unless_another_is_named(organiser, tmp_path):
    with organiser.game.open("a") as game:
        game.write('\n[wifi]\nname = "Club"\npassword = "from-the-file"\n')
    card = imaged_card(tmp_path / "bootfs")
    for options, password in ([], "from-the-file"), (["--wifi", "Other"], "it's"):
        assert flash(organiser, "wand", "--card", card, "--country", "US", *options).exit_code == 0
        assert f"psk={password}" in (card / "pfahler/pfahler.nmconnection").read_text()


def test_a_board_with_no_radio_is_left_alone(organiser, tmp_path):
    with Plugged(tmp_path / "flash", model="Raspberry Pi Pico with RP2040") as board:
        result = flash(organiser, "wand", *WIFI, "--port", board.port)
    assert (result.exit_code, "needs a Pico W" in result.output) == (2, True), result.output
    assert [path.name for path in board.flash.iterdir()] == [".stand-in"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["wnad", *WIFI], 'Did you mean "wand"?'),
        (["wand"], "--wifi is needed"),
        (["wand", *WIFI, "--port", "no-such-port"], "cannot be opened"),
        (["wand", *WIFI, "--broker", "mqtts://127.0.0.1"], "has no TLS"),
        (["wand", *WIFI, "--keyboard", "usb"], "needs a Pi"),
        (["wand", *WIFI, "--readers", "0"], "needs a keyboard-style reader"),
        (["wand", *WIFI, "--image", __file__], "is no MicroPython image"),
        (["wand", *WIFI, "--card", ".", "--port", "x"], "Give one kind"),
        (["wand", *WIFI, "--card", "."], "not the boot partition"),
        (["wand", "--wifi", "night", "--country", "USA"], "two letters"),
    ],
)
def test_what_cannot_work_is_explained(organiser, options, complaint):
    result = flash(organiser, *options)
    assert (result.exit_code, complaint in result.output) == (2, True), result.output


def test_a_new_pico_gets_the_image_as_a_file_and_is_found_again(tmp_path):
    drive, image, desk = tmp_path / "media/ana/RPI-RP2", tmp_path / "pico.uf2", Desk(tmp_path)
    drive.mkdir(parents=True)
    (drive / "INFO_UF2.TXT").touch()
    image.write_bytes(b"UF2\n" + bytes(508))
    with pytest.raises(PfahlerError, match="no MicroPython yet"):
        images.only_port(desk)

    def come_back():
        until((drive / "micropython.uf2").exists)
        desk.plugged["COM7"] = "Pico"

    desk.plugged["COM3"] = "ESP32"
    threading.Thread(target=come_back, daemon=True).start()
    assert images.install(image, None, desk, print) == "COM7"
    assert (drive / "micropython.uf2").read_bytes() == image.read_bytes()
    with pytest.raises(PfahlerError, match="Several boards"):
        images.only_port(desk)


def test_the_real_esptool_takes_the_command_and_its_failure_is_told(tmp_path):
    (image := tmp_path / "esp32.bin").write_bytes(b"\xe9" + bytes(4095))
    with pytest.raises(PfahlerError, match=r"esptool failed: .*(?i:could not open) .*no-such-port"):
        images.install(image, str(tmp_path / "no-such-port"), Desk(tmp_path), print)
