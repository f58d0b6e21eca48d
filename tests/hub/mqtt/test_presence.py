from hub.mqtt.presence import MOST_STRANGERS


def online(wire):
    wire.gateway.work()
    return wire.state()["nodes"]["wand"]["online"]


def test_six_seconds_of_silence_are_offline_and_the_next_heartbeat_is_online(wire):
    wire.heartbeat("wand", 0, rssi=-70, outbox=2, low_voltage=True)
    wire.wait(6)
    assert online(wire)
    wire.wait(1)
    assert not online(wire)
    assert wire.state()["nodes"]["wand"].items() >= {"rssi": -70, "outbox": 2, "low_voltage": True}.items()
    wire.heartbeat("wand", 7000)
    assert online(wire)


def test_a_node_goes_offline_while_the_hub_has_no_broker(wire):
    wire.heartbeat("wand", 0)
    wire.wait(7)
    assert not wire.state()["nodes"]["wand"]["online"]


def test_the_late_will_of_an_old_boot_does_not_take_the_new_one_offline(wire):
    wire.heartbeat("wand", 0, boot="old")
    wire.heartbeat("wand", 0, boot="new")
    wire.deliver("wand", "status", {"online": False, "boot": "old"})
    assert (online(wire), wire.alerts()) == (True, [])
    wire.deliver("wand", "status", {"online": False, "boot": "new"})
    assert not online(wire)


def test_two_live_boots_under_one_id_raise_an_alert(wire):
    for boot in ("one", "other", "one"):
        wire.wait(1)
        wire.heartbeat("wand", 0, boot=boot)
    (alert,) = wire.state()["alerts"]
    assert alert["code"] == "duplicate_node"
    wire.client().post("/api/actions", json={"do": "dismiss", "alert": alert["id"]})
    assert (wire.alerts(), wire.referee.last_line) == ([], 1)


def test_a_reader_fault_is_an_alert_for_as_long_as_it_lasts(wire):
    wire.heartbeat("wand", 0, reader="fault")
    assert wire.alerts() == ["reader_fault"]
    wire.heartbeat("wand", 0, reader="ok")
    assert wire.alerts() == []


def test_strangers_are_bounded(wire):
    for number in range(2 * MOST_STRANGERS):
        wire.wait(0.5)
        wire.heartbeat(f"stranger-{number}", 0)
    assert len(wire.state()["strangers"]) == MOST_STRANGERS


def test_a_second_hub_on_the_same_topics_is_told(wire):
    wire.gateway.receive("pfahler/hub/status", b'{"v":1,"online":true,"instance":"another"}', False)
    assert wire.alerts() == ["second_hub"]
