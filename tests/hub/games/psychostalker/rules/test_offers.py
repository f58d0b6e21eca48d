from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from hub.games.psychostalker.rules.offers import offers, sight
from tests.hub.games.psychostalker.rules.random_play import random_inputs
from tests.hub.games.psychostalker.rules.table import Table, viewer


def labels(table, who, *scans):
    return [offer.label for offer in offers(table.game, viewer(who), *scans)]


def pick(table, who, label, *scans, choice=None):
    """Press the one button whose label has these words, and give the verdict's code."""
    (offer,) = [offer for offer in offers(table.game, viewer(who), *scans) if label in offer.label]
    assert choice in offer.choices if offer.field else choice is None
    return table.send(who, offer.input | ({offer.field: choice} if choice else {}), *offer.needs).code


def test_a_game_with_no_nodes_is_played_by_phones():
    chase = Table("small-extended.toml", nodes=None).started()
    assert pick(chase, "ana", "Go through", "doors/door-102") == "passed"
    for make, door in [("bronze", "door-101"), ("silver", "door-201"), ("gold", "exit-east")]:
        assert pick(chase, "ana", "Take", f"props/key-{make}") == "taken"
        assert pick(chase, "ana", "Unlock", f"doors/{door}") == "unlocked"
    assert pick(chase, "ana", "Read", "props/clue-1") == "read"
    assert pick(chase, "ana", "Escape", "doors/exit-east") == "escaped"
    assert pick(chase, "ben", "Take", "props/ball-1") == "taken"
    assert pick(chase, "ben", "I hit") == "claimed"
    assert pick(chase, "sam", "That is true") == "hit"
    assert pick(chase, "sam", "Go through", "doors/door-202") == "recovered"
    assert pick(chase, "sam", "I caught", "players/ben") == "claimed"
    assert pick(chase, "ben", "That is true") == "killed"
    assert pick(chase, "ben", "Hang", "doors/door-202", "props/lock-west") == "dropped"
    assert pick(chase, "sam", "I caught", choice="cho") == "claimed"
    assert pick(chase, "cho", "That is not so") == "denied"
    assert pick(chase, "ana", "I am at", "places/library") == "arrived"
    assert pick(chase, "ana", "Take", "props/artifact") == "taken"
    assert pick(chase, "ana", "Come back", "doors/exit-east") == "passed"
    assert pick(chase, "ana", "wand", "players/sam") == "claimed"
    assert pick(chase, "sam", "That is true") == "stalker_slain"
    assert chase.game.state()["winners"] == ["ana", "cho"]


def test_a_prop_offers_what_each_role_may_do(chase):
    chase.do("kill", player="ben")
    assert labels(chase, "ana", "props/ball-1") == ["Take ball 1", "Leave ball 1 at…"]
    assert labels(chase, "ana", "props/clue-1") == ["Read clue 1"]
    assert labels(chase, "ben", "props/lock-bronze") == [
        "Take the bronze lock",
        "Hang the bronze lock on…",
        "Leave the bronze lock at…",
    ]
    for who, prop in [("ana", "lock-bronze"), ("ana", "sign-ana"), ("sam", "ball-1"), ("screen", "ball-1")]:
        assert labels(chase, who, f"props/{prop}") == []


def test_a_door_offers_only_the_held_key_that_fits_and_wants_its_code(chase):
    chase.do("take", player="ana", prop="key-bronze")
    chase.do("take", player="ana", prop="key-gold")
    unlockings = [o for o in offers(chase.game, viewer("ana"), "doors/door-101") if o.input["do"] == "attach"]
    assert [offer.needs for offer in unlockings] == [["props/key-bronze"]]


def test_a_locked_door_is_passed_only_backwards_or_behind_a_passer_by(chase):
    ways = ["Follow a passer-by through", "Come back to First floor hall"]
    assert labels(chase, "ana", "doors/door-101") == ways
    chase.do("follow", player="ana", door="door-101")
    assert labels(chase, "ana", "doors/door-101") == ways[::-1]
    assert labels(chase, "sam", "doors/exit-east") == ["Come back to First floor hall"]


def test_a_key_offers_the_doors_that_were_scanned_as_they_then_were(chase):
    chase.do("scan", player="ana", door="exit-west")
    chase.do("scan", player="ana", door="door-101")
    before = labels(chase, "ana", "props/key-gold")
    assert [label for label in before if "Unlock" in label] == ["Unlock the west exit"]
    chase.do("place", prop="lock-west", at="hall-1")
    assert labels(chase, "ana", "props/key-gold") == before


def test_taking_and_dropping_is_one_step(chase):
    assert pick(chase, "ana", "Leave", "props/ball-1", choice="hall-2") == "dropped"
    assert pick(chase, "ana", "Leave", "places/stairs", "props/ball-2") == "dropped"
    assert [chase.game.spots[ball].at for ball in ("ball-1", "ball-2")] == ["hall-2", "stairs"]


def test_scanning_a_prop_and_then_a_door_or_a_place_hides_it():
    table = Table()
    assert labels(table, "sam", "doors/door-202", "props/lock-bronze") == []
    table.do("placing", on=True)
    assert labels(table, "ana", "doors/door-202", "props/lock-bronze") == []
    assert labels(table, "sam", "doors/door-201", "props/lock-bronze") == []
    assert pick(table, "sam", "hangs", "doors/door-202", "props/lock-bronze") == "placed"
    assert pick(table, "host", "is at", "doors/door-101", "props/key-bronze") == "placed"
    assert pick(table, "gm", "is at", "places/stairs", "props/ball-1") == "placed"
    assert pick(table, "sam", "is at", "props/ball-2", choice="hall-2") == "placed"
    assert table.game.doorways["door-202"].lock == "lock-bronze"
    assert table.game.spots["key-bronze"].at == "room-101"


def test_nothing_is_offered_in_a_pause_or_for_a_thing_of_another_game(chase):
    assert labels(chase, "ana", "props/no-such") == labels(chase, "ana", "items/sabre") == []
    assert sight(chase.game, viewer("ana"), "props/no-such") is None
    chase.do("pause")
    assert labels(chase, "ana", "props/ball-1") == labels(chase, "ana") == []


def test_a_door_shows_its_lock_only_to_someone_who_is_playing():
    table = Table()
    assert "locked" not in sight(table.game, viewer("ana"), "doors/door-101")
    table.started()
    assert sight(table.game, viewer("ana"), "doors/door-101")["make"] == "bronze"
    assert "locked" not in sight(table.game, viewer("screen"), "doors/door-101")
    assert "text" not in sight(table.game, viewer("ana"), "props/clue-1")


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_every_offer_may_be_sent_and_asking_changes_nothing(seed):
    chase, dice = Table("small-extended.toml"), Random(seed)
    game = chase.game
    things = [
        f"{part}/{thing}"
        for part in ("props", "doors", "places", "players")
        for thing in getattr(game.setup, part)
    ]
    for t, sent in random_inputs(game, dice, 60):
        chase.replay.add(t, sent)
        before, who = game.state(), viewer(dice.choice(["ana", "ben", "sam", "host", "gm"]))
        for offer in [*offers(game, who), *offers(game, who, dice.choice(things), dice.choice(things))]:
            filled = offer.input | ({offer.field: dice.choice(list(offer.choices))} if offer.field else {})
            game.read(filled)
            game.read(game.permit(who, filled, frozenset(offer.needs)))
        assert game.state() == before
