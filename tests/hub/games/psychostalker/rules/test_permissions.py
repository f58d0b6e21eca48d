import pytest

from hub.rules.viewer import ForbiddenError
from tests.hub.games.psychostalker.rules.table import Table, viewer

EVERY_CODE = frozenset({"props/ball-1", "props/key-gold", "props/clue-1", "doors/door-101"})
NAMELESS = {
    "attach": {"prop": "key-gold", "door": "exit-east"},
    "button": {"node": "glove"},
    "contact": {"door": "door-101", "open": True},
    "confirm": {"claim": "kill-cho"},
    "deny": {"claim": "kill-cho"},
    "dismiss": {"alert": "any"},
    "edit": {"patch": {}},
    "enrol": {"thing": "ana", "uid": "01020304"},
    "enrolling": {"on": True},
    "hint": {"text": "Run."},
    "join": {"player": "dee"},
    "place": {"prop": "ball-1", "at": "hall-2"},
    "placing": {"on": True},
    "tap": {"node": "wand", "tag": "ana"},
    "undo": {"line": 1},
    "unlock": {"door": "door-101"},
}
NAMED = {
    "arrive": {"at": "hall-2"},
    "claim": {"blow": "hit"},
    "drop": {"prop": "ball-1", "at": "hall-2"},
    "follow": {"door": "door-101"},
    "foul": {"rule": "running"},
    "help": {},
    "hit": {},
    "kill": {},
    "pass": {"door": "door-101"},
    "quit": {},
    "read": {"prop": "clue-1"},
    "revive": {},
    "safe": {},
    "scan": {"door": "door-101"},
    "take": {"prop": "ball-1"},
    "take_and_drop": {"prop": "ball-1", "at": "hall-2"},
}
ANYONES = {"help", "safe", "quit", "pass", "arrive", "follow", "scan"}
VICTIMS = ANYONES | {"take", "drop", "take_and_drop", "read", "attach", "kill", "hit", "touch", "claim"}
STALKERS = ANYONES | {"hit", "recover", "touch", "kill", "deny"}
HOSTS = {
    "start",
    "pause",
    "resume",
    "end",
    "look",
    "undo",
    "confirm_result",
    "all_clear",
    "join",
    "enrol",
    "enrolling",
}


def allowed(table, who, naming, scanned=EVERY_CODE):
    """Which of all the game's actions this viewer may send in that player's name."""
    let_through = set()
    for do in table.game.actions:
        given = {"do": do, **({"player": naming, **NAMED[do]} if do in NAMED else NAMELESS.get(do, {}))}
        table.game.actions[do].fields(table.game, given)
        try:
            table.game.permit(viewer(who), given, scanned)
        except ForbiddenError:
            continue
        let_through.add(do)
    return let_through


def test_each_role_may_send_just_its_own(chase):
    chase.do("kill", player="ben")
    assert allowed(chase, "ana", "ana") == allowed(chase, "ben", "BEN") == VICTIMS
    assert allowed(chase, "sam", "sam") == STALKERS
    assert allowed(chase, "host", "sam") == STALKERS | HOSTS
    assert allowed(chase, "screen", "ana") == allowed(chase, "stranger", "ana") == set()


def test_nobody_acts_for_another(chase):
    assert allowed(chase, "ana", "ben") == {"attach", "touch"}
    assert allowed(chase, "sam", "ana") == {"kill", "hit", "recover", "touch", "deny"}
    assert allowed(chase, "host", "ana") - allowed(chase, "sam", "ana") == HOSTS | {"safe"}


def test_nothing_is_done_from_afar(chase):
    chase.do("take", player="ana", prop="key-gold")
    blind = allowed(chase, "ana", "ana", frozenset({"props/ball-2", "doors/exit-east"}))
    assert VICTIMS - blind == {"take", "take_and_drop", "read", "attach", "follow", "scan"}


def test_one_who_is_out_of_play_unlocks_nothing(chase):
    chase.do("quit", player="ana")
    assert "attach" not in allowed(chase, "ana", "ana")


def test_the_host_sets_up_and_the_stalkers_phone_helps_while_placing_is_on():
    table = Table()
    assert {"place", "placing", "edit", "enrol", "join", "start"} <= allowed(table, "host", "sam")
    assert "place" not in allowed(table, "sam", "sam")
    table.do("placing", on=True)
    assert "place" in allowed(table, "sam", "sam")
    assert "place" not in allowed(table, "ana", "ana")
    assert "place" not in allowed(table.started(), "sam", "sam")


def test_the_host_may_do_anything_only_after_a_look(chase):
    chase.do("pause")
    assert allowed(chase, "host", "sam") == STALKERS | HOSTS
    assert chase.game.undoes_only(viewer("host")) == "killed"
    chase.do("look")
    assert allowed(chase, "host", "ana") == set(chase.game.actions)
    assert allowed(chase, "sam", "sam") == STALKERS
    assert chase.game.undoes_only(viewer("host")) is None


def test_the_host_cannot_undo_a_confirmed_result(chase):
    chase.do("end")
    assert "undo" in allowed(chase, "host", "sam")
    chase.do("confirm_result")
    assert "undo" not in allowed(chase, "host", "sam")


@pytest.mark.parametrize(
    ("by", "given", "against", "code"),
    [
        ("sam", {"do": "kill", "player": "ana"}, "ana", "killed"),
        ("host", {"do": "kill", "player": "ana"}, "ana", "killed"),
        ("ana", {"do": "hit", "prop": "ball-1"}, "sam", "hit"),
        ("ana", {"do": "touch"}, "host", "stalker_slain"),
    ],
)
def test_a_claim_counts_once_the_other_confirms_it(extended, by, given, against, code):
    verdict = extended.send(by, given)
    confirmation = {"do": "confirm", "claim": verdict.detail["claim"]}
    assert verdict.code == "claimed"
    assert [claim["id"] for claim in extended.view(against)["me"]["claims"]] == [confirmation["claim"]]
    for other in (by, "ben"):
        with pytest.raises(ForbiddenError):
            extended.send(other, confirmation)
    assert extended.send(against, confirmation).code == code


@pytest.mark.parametrize("who", ["sam", "ana"])
def test_either_party_may_deny_a_claim_and_nobody_else(chase, who):
    chase.send("sam", {"do": "kill", "player": "ana"})
    with pytest.raises(ForbiddenError):
        chase.send("ben", {"do": "deny", "claim": "kill-ana"})
    assert chase.send(who, {"do": "deny", "claim": "kill-ana"}).code == "denied"


def test_owning_up_needs_no_confirmation(extended):
    assert extended.send("ana", {"do": "kill", "player": "ana"}).code == "killed"
    assert extended.send("sam", {"do": "hit"}).code == "hit"
    assert extended.send("sam", {"do": "touch"}).code == "stalker_slain"
