"""The node's side of the protocol on a virtual clock, with mock pins for its LED and buzzer."""

import pytest

from firmware.senses import Contact, Holding, Press, ReaderHealth, Tap
from nodes.display import Display
from nodes.node import Node
from nodes.outbox import Outbox
from props.protocol import encode
from props.signals import cue_show, flash_show, light_show
from tests.firmware.rig import Rig

KEY, WRONG_KEY = "000B1234", "04A23B1A6F6180"
RED, GREEN, WHITE, DARK = (1, 0, 0), (0, 1, 0), (1, 1, 1), (0, 0, 0)


class Door:
    """Stands in for the link, and plays the hub."""

    def __init__(self, folder, rig):
        self.folder, self.rig = folder, rig
        self.now, self.boots, self.outbox = 100.0, 0, None
        self.reboot()

    def reboot(self):
        if self.outbox is not None:
            self.outbox.close()
        self.outbox = Outbox(self.folder)
        self.outbox.open()
        self.boots += 1
        self.is_up = False
        self.sent, self.signals = [], []
        display = Display(
            self.rig.board.beacon, lambda *signal: self.signals.append(signal), self.rig.board.relay
        )
        self.node = Node(f"boot-{self.boots}", self, self.outbox, display, lambda: {"rssi": -60})
        self.wait(0)

    def send(self, leaf, fields):
        self.sent.append((leaf, dict(fields)))

    def be_patient(self, seconds):
        self.patience_s = seconds

    def link(self, up):
        self.is_up = up
        (self.node.connected if up else self.node.disconnected)(self.now)
        self.wait(0)

    def wait(self, seconds):
        """Wake the node only when it asks, as its loop does."""
        end = self.now + seconds
        while (due := self.node.tick(self.now)) <= end:
            assert due > self.now, "the node would spin"
            self.now = due
        self.now = end

    def sense(self, sensed):
        self.node.sense(sensed, self.now)
        self.wait(0)

    def hear(self, leaf, retained=False, **fields):
        self.node.hear(leaf, encode(fields), retained, self.now)
        self.wait(0)

    def tell(self, light, **fields):
        state = {"game": "g1", "role": "door", "light": light, "show": light_show(light), "opens_for": [KEY]}
        self.hear("state", **state | fields)

    def answer(self, flash="yes", **fields):
        receipt = {key: self.reports[-1][key] for key in ("boot", "seq")}
        self.hear(
            "verdict", **receipt | {"ok": flash != "no", "flash": flash, "show": flash_show(flash)} | fields
        )

    @property
    def reports(self):
        return [fields for leaf, fields in self.sent if leaf == "report"]

    @property
    def flashes(self):
        return [name for kind, name in self.signals if kind == "flash"]

    @property
    def relay(self):
        return bool(self.rig.pin("relay").state)

    @property
    def light(self):
        return [name for kind, name in self.signals if kind == "light"][-1]


@pytest.fixture
def door(tmp_path):
    with Rig(relay="active-high") as rig:
        door = Door(tmp_path, rig)
        door.link(up=True)
        door.tell("locked")
        yield door
        door.outbox.close()


@pytest.mark.parametrize(
    ("asked", "patience_s", "sendings"),
    [(None, 0, 15), (45, 45, 3), (10**9, 120, 2), (-1, 0, 15), ("45", 0, 15), (True, 0, 15)],
)
def test_a_hub_on_a_cluster_has_the_node_wait_longer_and_repeat_less(door, asked, patience_s, sendings):
    door.hear("status", online=True, instance="a", patience_s=asked)
    door.sense(Tap(KEY))
    door.wait(10)
    # One of them goes when the node has answered the player by itself, to say what it showed.
    assert (door.patience_s, len(door.reports)) == (patience_s, sendings)


def test_a_tap_is_reported_and_its_verdict_shown(door):
    door.sense(Tap(KEY))
    assert door.reports == [
        {"boot": "boot-1", "seq": 1, "type": "tap", "uid": KEY, "side": "near", "game": "g1"}
        | {"at_ms": 100_000, "sent_ms": 100_000}
    ]
    assert door.rig.led == WHITE
    door.answer("yes")
    assert (door.rig.led, door.rig.pin("buzzer").state) == (GREEN, 0.5)
    door.wait(1.1)
    assert (door.rig.led, door.rig.pin("buzzer").state) == (RED, 0)
    assert (door.flashes, len(door.reports), len(door.outbox)) == (["read", "yes"], 1, 0)


def test_reports_go_oldest_first_and_one_at_a_time(door):
    door.sense(Tap(KEY))
    door.sense(Press())
    door.wait(1.5)
    assert [(each["seq"], each["sent_ms"]) for each in door.reports] == [
        (1, 100_000),
        (1, 100_700),
        (1, 101_400),
    ]
    door.answer()
    assert (door.reports[-1]["type"], door.reports[-1]["at_ms"]) == ("button", 100_000)


@pytest.mark.parametrize(("uid", "shown"), [(KEY, "yes"), (WRONG_KEY, "saved")])
def test_with_no_verdict_in_700_ms_the_door_answers_and_says_so(door, uid, shown):
    door.sense(Tap(uid))
    door.wait(0.69)
    assert door.flashes == ["read"]
    door.wait(0.02)
    assert door.flashes == ["read", shown]
    assert [each.get("shown") for each in door.reports] == [None, shown]


@pytest.mark.parametrize(
    ("light", "state"),
    [
        ("paused", {}),
        ("idle", {}),
        ("over", {}),
        ("help", {}),
        ("locked", {"opens_for": [WRONG_KEY]}),
        ("locked", {"opens_for": KEY}),
        ("locked", {"opens_for": [KEY + "000000", None, {}]}),
        ("locked", {"opens_for": None}),
        ("locked", {"game": "g2"}),
    ],
)
def test_a_door_never_shows_green_for_a_key_that_does_not_fit_now(door, light, state):
    door.sense(Tap(KEY))
    door.tell(light, **state)
    door.wait(1)
    assert door.flashes == ["read", "saved"]


def test_the_hub_overrules_a_green_that_was_shown(door):
    door.sense(Tap(KEY))
    door.wait(0.8)
    door.answer("no")
    assert (door.flashes, door.rig.led) == (["read", "yes", "no"], RED)


def test_a_verdict_over_3_s_late_is_a_receipt_and_no_flash(door):
    door.sense(Tap(WRONG_KEY))
    door.wait(3.1)
    door.answer("no")
    assert (door.flashes, len(door.outbox)) == (["read", "saved"], 0)


@pytest.mark.parametrize("other", [{"boot": "twin"}, {"seq": 2}, {"seq": [1]}, {"v": 2}, {"retained": True}])
def test_a_verdict_for_something_else_is_no_receipt(door, other):
    door.sense(Tap(KEY))
    door.answer(**other)
    assert (door.flashes, len(door.outbox)) == (["read"], 1)


def test_a_repeated_verdict_flashes_once(door):
    door.sense(Tap(KEY))
    door.answer()
    door.answer()
    assert door.flashes == ["read", "yes"]


def test_after_a_new_battery_a_door_knows_its_keys_and_sends_what_waited(door):
    door.link(up=False)
    door.sense(Tap(WRONG_KEY))
    door.wait(1)
    door.reboot()
    door.sense(Tap(KEY))
    door.wait(1)
    assert door.flashes == ["read", "yes"]
    door.link(up=True)
    assert door.sent[0][0] == "status"
    assert door.reports == [
        {"boot": "boot-1", "seq": 1, "type": "tap", "uid": WRONG_KEY, "side": "near", "game": "g1"}
        | {"at_ms": 100_000, "shown": "saved"}
    ]
    door.answer("no")
    assert door.flashes == ["read", "yes"]
    assert (door.reports[-1]["boot"], door.reports[-1]["game"]) == ("boot-2", "g1")


def test_a_report_keeps_the_round_in_which_it_was_made(door):
    door.sense(Tap(KEY))
    door.tell("idle", game="g2")
    door.wait(1)
    assert {each["game"] for each in door.reports} == {"g1"}


def test_the_door_switch_is_silent_and_is_reported_again_to_a_new_round(door):
    door.sense(Contact(open=True))
    door.wait(1)
    door.answer()
    door.tell("idle", game="g2")
    assert (door.reports[-1]["open"], door.reports[-1]["game"], door.flashes) == (True, "g2", [])


def test_a_full_outbox_says_no_and_keeps_what_it_has(door, monkeypatch):
    monkeypatch.setattr("nodes.outbox.MOST_WAITING", 2)
    for _ in range(3):
        door.sense(Tap(KEY))
    assert (door.flashes, len(door.outbox)) == (["read", "read", "no"], 2)


def test_six_seconds_of_silence_is_no_hub_and_a_heartbeat_ends_it(door):
    door.wait(5.9)
    assert door.light == "locked"
    door.wait(0.2)
    assert door.light == "no-hub"
    door.hear("status", online=True)
    assert door.light == "locked"
    door.hear("status", online=False)
    assert door.light == "no-hub"


def test_what_is_retained_shows_at_once_but_proves_nothing(door):
    door.reboot()
    door.link(up=True)
    door.hear("status", retained=True, online=True)
    door.tell("unlocked", retained=True)
    assert door.light == "unlocked"
    door.wait(3.1)
    assert door.light == "no-hub"


def test_the_state_that_a_dead_hub_left_is_not_shown(door):
    door.reboot()
    door.link(up=True)
    door.hear("status", retained=True, online=False)
    door.tell("unlocked", retained=True)
    assert door.signals == [("light", "no-hub")]


def test_a_blip_shows_nothing_and_a_lost_link_does(door):
    door.link(up=False)
    door.wait(1)
    assert door.light == "locked"
    door.wait(1)
    assert door.light == "no-hub"


def test_the_heartbeat_carries_health_and_a_fault_goes_at_once(door):
    door.wait(4.5)
    door.sense(ReaderHealth(ok=False, resets=2))
    assert [fields["sent_ms"] for _, fields in door.sent] == [100_000, 102_000, 104_000, 104_500]
    health = {"reader": "fault", "reader_resets": 2, "outbox": 0, "disk": "ok", "rssi": -60}
    assert door.sent[-1] == ("status", {"online": True, "boot": "boot-1", "sent_ms": 104_500, **health})
    assert door.light == "reader-fault"


def test_help_stays_up_whatever_else_is_wrong(door):
    door.tell("help")
    door.sense(ReaderHealth(ok=False))
    door.link(up=False)
    door.wait(60)
    assert door.light == "help"


def test_a_light_show_gives_way_to_a_tap_and_ends(door):
    door.hear("show", show=cue_show("white", "steady", 3))
    assert door.rig.led == WHITE
    door.sense(Tap(KEY))
    door.answer("yes")
    assert door.rig.led == GREEN
    door.wait(1.5)
    assert door.rig.led == WHITE
    door.wait(1.6)
    assert door.rig.led == RED


def test_help_cuts_a_light_show_off_and_admits_no_other(door):
    door.hear("show", show=cue_show("green", "steady", 60))
    door.tell("help")
    door.hear("show", show=cue_show("green", "steady", 60))
    assert (door.rig.led, door.flashes) == (WHITE, ["show"])
    door.tell("locked")
    assert door.rig.led == RED


def test_a_light_keeps_its_rhythm_and_sounds_only_once(door):
    door.wait(1.8)
    assert door.rig.led == DARK
    door.tell("locked")
    door.wait(0.3)
    assert (door.rig.led, door.rig.pin("buzzer").state) == (RED, 0)


def test_a_signal_of_a_game_that_the_node_does_not_know_is_played(door):
    door.hear("state", game="g1", light="haunted", show=cue_show("green", "steady", 1))
    assert (door.light, door.rig.led) == ("haunted", GREEN)


def test_a_show_out_of_bounds_gives_way_to_the_named_signal(door):
    door.tell("unlocked", show={"colour": "#ff0000", "rhythm": [0, 0]})
    door.hear("show", show={"colour": "#ff0000", "rhythm": [100, 100], "repeat": 10**9})
    assert door.rig.led == GREEN


@pytest.mark.parametrize("leaf", ["state", "verdict", "show", "status"])
@pytest.mark.parametrize("payload", [b"", b"\xff\xfe", b"[]", b"{", b"[" * 4000, b" " * 5000, b'{"v":2}'])
def test_after_a_bad_payload_the_next_tap_works(door, leaf, payload):
    door.node.hear(leaf, payload, False, door.now)
    door.sense(Tap(KEY))
    door.answer()
    assert (door.flashes, door.light) == (["read", "yes"], "locked")


def holdings(door):
    """Answer all that waits, and return the `holding` reports among it."""
    found = []
    while report := door.outbox.oldest:
        found += [report["uids"]] if report["type"] == "holding" else []
        door.answer("no")
    return found


def test_holding_is_reported_only_when_asked_for_and_again_to_a_new_round(door):
    door.sense(Holding((KEY,)))
    assert holdings(door) == []
    door.tell("ready", holding=True)
    door.tell("paused", holding=True)
    door.sense(Holding(()))
    assert holdings(door) == [[KEY], []]
    door.tell("idle", holding=True, game="g2")
    assert (door.reports[-1]["game"], holdings(door), door.flashes) == ("g2", [[]], [])


def test_holding_is_reported_once_at_a_boot_with_no_hub(door):
    door.tell("ready", holding=True)
    door.reboot()
    door.sense(Holding((KEY,)))
    door.link(up=True)
    door.tell("ready", holding=True)
    assert holdings(door) == [[KEY]]


def test_how_things_stand_is_reported_once_a_full_outbox_has_room(door, monkeypatch):
    monkeypatch.setattr("nodes.outbox.MOST_WAITING", 1)
    door.tell("ready", holding=True)
    door.sense(Press())
    door.sense(Holding((WRONG_KEY,)))
    door.sense(Holding((KEY,)))
    assert (door.flashes, holdings(door)) == (["read"], [[KEY]])


@pytest.mark.parametrize(
    "event",
    [
        lambda door: door.tell("ready"),
        lambda door: door.tell("ready", relay="yes"),
        lambda door: door.tell("help", relay=True),
        lambda door: door.hear("status", online=False),
        lambda door: door.wait(6.1),
        lambda door: (door.sense(ReaderHealth(ok=False)), door.wait(6.1)),
        lambda door: (door.link(up=False), door.wait(1.6)),
    ],
)
def test_the_relay_is_on_only_while_a_live_hub_says_so(door, event):
    assert not door.relay
    door.tell("ready", relay=True)
    assert door.relay
    event(door)
    assert not door.relay


def test_a_retained_state_does_not_switch_the_relay_on_and_a_blip_not_off(door):
    door.reboot()
    door.link(up=True)
    door.tell("ready", relay=True, retained=True)
    assert not door.relay
    door.hear("status", online=True)
    door.link(up=False)
    door.wait(1)
    door.link(up=True)
    door.tell("ready", relay=True, retained=True)
    door.wait(2)
    assert door.relay


DAMAGE = {
    "emptied": lambda content: b"",
    "zeroed": lambda content: bytes(len(content)),
    "cut after the header": lambda content: content[: content.index(b"\n") + 1],
    "garbled in the middle": lambda content: content.replace(b'{"report"', b"#######", 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_outbox_is_a_disk_fault_until_the_next_round(door, damage):
    def status_after_a_reboot():
        door.reboot()
        door.link(up=True)
        return door.sent[0][1]["disk"], door.sent[0][1].get("outbox_damaged")

    door.sense(Tap(KEY))
    door.sense(Tap(KEY))
    damaged = DAMAGE[damage](door.outbox.path.read_bytes())
    door.outbox.path.write_bytes(damaged)
    assert status_after_a_reboot() == ("fault", True)
    assert (door.folder / "outbox.damaged").read_bytes() == damaged
    door.tell("locked")
    assert status_after_a_reboot() == ("fault", True)
    door.tell("idle", game="g2")
    assert status_after_a_reboot() == ("ok", None)


def test_another_hub_is_sent_what_the_last_one_answered_lately_before_anything_else(door):
    def tap_and_answer(uid):
        door.sense(Tap(uid))
        door.wait(0.8)
        door.answer()
        door.hear("status", online=True, instance="first")

    tap_and_answer(KEY)
    door.wait(31)
    tap_and_answer(WRONG_KEY)
    tap_and_answer(KEY)
    door.link(up=False)
    door.wait(600)
    door.sense(Press())
    door.link(up=True)
    flashes, sent = door.flashes, []
    door.hear("status", online=True, instance="second")
    while len(door.outbox):
        sent.append((door.reports[-1]["seq"], door.reports[-1].get("shown")))
        door.answer("no")
    assert (sent, door.flashes) == ([(2, None), (3, None), (4, None)], [*flashes, "no"])


def test_a_node_answers_alone_only_once_the_tap_is_on_the_card(door, monkeypatch):
    door.outbox.close()
    order = []
    monkeypatch.setattr("nodes.outbox.os.fsync", lambda _: order.append(list(door.flashes)))
    door.sense(Tap(KEY))
    door.wait(1)
    assert (order[0], door.flashes) == (["read"], ["read", "yes"])
