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
    night = Table("small-extended.toml", nodes=None).started()
    assert pick(night, "ana", "Go through", "doors/door-102") == "passed"
    for make, door in [("bronze", "door-101"), ("silver", "door-201"), ("gold", "exit-east")]:
        assert pick(night, "ana", "Take", f"props/key-{make}") == "taken"
        assert pick(night, "ana", "Unlock", f"doors/{door}") == "unlocked"
    assert pick(night, "ana", "Read", "props/clue-1") == "read"
    assert pick(night, "ana", "Escape", "doors/exit-east") == "escaped"
    assert pick(night, "ben", "Take", "props/ball-1") == "taken"
    assert pick(night, "ben", "I hit") == "claimed"
    assert pick(night, "sam", "That is true") == "hit"
    assert pick(night, "sam", "Go through", "doors/door-202") == "recovered"
    assert pick(night, "sam", "I caught", "players/ben") == "claimed"
    assert pick(night, "ben", "That is true") == "killed"
    assert pick(night, "ben", "Hang", "doors/door-202", "props/lock-west") == "dropped"
    assert pick(night, "sam", "I caught", choice="cho") == "claimed"
    assert pick(night, "cho", "That is not so") == "denied"
    assert pick(night, "ana", "I am at", "places/library") == "arrived"
    assert pick(night, "ana", "Take", "props/artifact") == "taken"
    assert pick(night, "ana", "Come back", "doors/exit-east") == "passed"
    assert pick(night, "ana", "wand", "players/sam") == "claimed"
    assert pick(night, "sam", "That is true") == "stalker_slain"
    assert night.game.state()["winners"] == ["ana", "cho"]


def test_a_prop_offers_what_each_role_may_do(night):
    night.do("kill", player="ben")
    assert labels(night, "ana", "props/ball-1") == ["Take ball 1", "Leave ball 1 at…"]
    assert labels(night, "ana", "props/clue-1") == ["Read clue 1"]
    assert labels(night, "ben", "props/lock-bronze") == [
        "Take the bronze lock",
        "Hang the bronze lock on…",
        "Leave the bronze lock at…",
    ]
    for who, prop in [("ana", "lock-bronze"), ("ana", "sign-ana"), ("sam", "ball-1"), ("screen", "ball-1")]:
        assert labels(night, who, f"props/{prop}") == []


def test_a_door_offers_only_the_held_key_that_fits_and_wants_its_code(night):
    night.do("take", player="ana", prop="key-bronze")
    night.do("take", player="ana", prop="key-gold")
    unlockings = [o for o in offers(night.game, viewer("ana"), "doors/door-101") if o.input["do"] == "attach"]
    assert [offer.needs for offer in unlockings] == [["props/key-bronze"]]


def test_a_locked_door_is_passed_only_backwards_or_behind_a_passer_by(night):
    ways = ["Follow a passer-by through", "Come back to First floor hall"]
    assert labels(night, "ana", "doors/door-101") == ways
    night.do("follow", player="ana", door="door-101")
    assert labels(night, "ana", "doors/door-101") == ways[::-1]
    assert labels(night, "sam", "doors/exit-east") == ["Come back to First floor hall"]


def test_a_key_offers_the_doors_that_were_scanned_as_they_then_were(night):
    night.do("scan", player="ana", door="exit-west")
    night.do("scan", player="ana", door="door-101")
    before = labels(night, "ana", "props/key-gold")
    assert [label for label in before if "Unlock" in label] == ["Unlock the west exit"]
    night.do("place", prop="lock-west", at="hall-1")
    assert labels(night, "ana", "props/key-gold") == before


def test_taking_and_dropping_is_one_step(night):
    assert pick(night, "ana", "Leave", "props/ball-1", choice="hall-2") == "dropped"
    assert pick(night, "ana", "Leave", "places/stairs", "props/ball-2") == "dropped"
    assert [night.game.spots[ball].at for ball in ("ball-1", "ball-2")] == ["hall-2", "stairs"]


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


def test_nothing_is_offered_in_a_pause_or_for_a_thing_of_another_game(night):
    assert labels(night, "ana", "props/no-such") == labels(night, "ana", "items/sabre") == []
    assert sight(night.game, viewer("ana"), "props/no-such") is None
    night.do("pause")
    assert labels(night, "ana", "props/ball-1") == labels(night, "ana") == []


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
    night, dice = Table("small-extended.toml"), Random(seed)
    game = night.game
    things = [
        f"{part}/{thing}"
        for part in ("props", "doors", "places", "players")
        for thing in getattr(game.setup, part)
    ]
    for t, sent in random_inputs(game, dice, 60):
        night.replay.add(t, sent)
        before, who = game.state(), viewer(dice.choice(["ana", "ben", "sam", "host", "gm"]))
        for offer in [*offers(game, who), *offers(game, who, dice.choice(things), dice.choice(things))]:
            filled = offer.input | ({offer.field: dice.choice(list(offer.choices))} if offer.field else {})
            game.read(filled)
            game.read(game.permit(who, filled, frozenset(offer.needs)))
        assert game.state() == before
