from hub.rules.lights import light


def lights(table, *nodes):
    return [light(table.game, node) for node in nodes]


def test_a_door_shows_its_lock_and_its_switch(night):
    assert lights(night, "door-101", "door-102", "landing") == ["locked", "unlocked", "ready"]
    night.do("contact", door="door-101", open=True)
    night.do("contact", door="door-102", open=True)
    assert lights(night, "door-101", "door-102") == ["ajar", "unlocked"]
    night.do("tap", node="door-101", tag="key-bronze")
    assert lights(night, "door-101") == ["unlocked"]


def test_the_wand_is_armed_only_in_living_hands(long_night):
    assert lights(long_night, "wand") == ["unclaimed"]
    long_night.do("tap", node="wand", tag="ana")
    assert lights(long_night, "wand") == ["armed"]
    long_night.do("kill", player="ana")
    long_night.do("kill", player="ben")
    assert long_night.do("tap", node="wand", tag="ben").ok
    assert lights(long_night, "wand") == ["unclaimed"]


def test_the_wand_is_never_armed_in_a_normal_game(night):
    assert night.do("take", player="ana", prop="artifact").ok
    assert lights(night, "wand") == ["unclaimed"]


def test_the_glove_shows_a_retreat(night):
    assert lights(night, "glove") == ["hunting"]
    night.do("button", node="glove")
    assert lights(night, "glove") == ["retreating"]


def test_a_door_knows_the_keys_that_fit_its_lock(night):
    night.do("enrol", thing="key-bronze", uid="01020304")
    assert night.game.opens_for("door-101") == ["000B1234", "01020304"]
    night.do("place", prop="lock-bronze", on="door-202")
    assert night.game.opens_for("door-101") == []
    assert night.game.opens_for("wand") is None


def test_only_a_door_has_a_switch(night):
    assert night.game.contact_input("door-101", True) == {"do": "contact", "door": "door-101", "open": True}
    assert night.game.contact_input("landing", True) is None
    assert night.game.contact_input("nowhere", True) is None


def test_a_question_blinks_amber(night):
    assert night.do("tap", node="door-102", tag="ball-2").flash == "who"


def test_the_deadline_is_the_first_timer_to_run_out(night):
    assert night.game.deadline() is None
    night.do("hit")
    assert night.game.deadline() == 122
    night.do("contact", door="door-101", open=True)
    assert night.game.deadline() == 23
    night.do("pause")
    assert night.game.deadline() is None
    night.t += 99
    night.do("resume")
    assert night.game.deadline() == 123
    night.t += 30
    night.do("tick")
    assert [alert["t"] for alert in night.game.state()["alerts"]] == [123]
    assert night.game.deadline() == 222
