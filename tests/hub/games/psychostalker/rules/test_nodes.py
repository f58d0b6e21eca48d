from hub.rules.lights import light


def lights(table, *nodes):
    return [light(table.game, node) for node in nodes]


def test_a_door_shows_its_lock_and_its_switch(chase):
    assert lights(chase, "door-101", "door-102", "landing") == ["locked", "unlocked", "ready"]
    chase.do("contact", door="door-101", open=True)
    chase.do("contact", door="door-102", open=True)
    assert lights(chase, "door-101", "door-102") == ["ajar", "unlocked"]
    chase.do("tap", node="door-101", tag="key-bronze")
    assert lights(chase, "door-101") == ["unlocked"]


def test_the_wand_is_armed_only_in_living_hands(extended):
    assert lights(extended, "wand") == ["unclaimed"]
    extended.do("tap", node="wand", tag="ana")
    assert lights(extended, "wand") == ["armed"]
    extended.do("kill", player="ana")
    extended.do("kill", player="ben")
    assert extended.do("tap", node="wand", tag="ben").ok
    assert lights(extended, "wand") == ["unclaimed"]


def test_the_wand_is_never_armed_in_a_normal_game(chase):
    assert chase.do("take", player="ana", prop="artifact").ok
    assert lights(chase, "wand") == ["unclaimed"]


def test_the_glove_shows_a_retreat(chase):
    assert lights(chase, "glove") == ["hunting"]
    chase.do("button", node="glove")
    assert lights(chase, "glove") == ["retreating"]


def test_a_door_knows_the_keys_that_fit_its_lock(chase):
    chase.do("enrol", thing="key-bronze", uid="01020304")
    assert chase.game.opens_for("door-101") == ["000B1234", "01020304"]
    chase.do("place", prop="lock-bronze", on="door-202")
    assert chase.game.opens_for("door-101") == []
    assert chase.game.opens_for("wand") is None


def test_only_a_door_has_a_switch(chase):
    assert chase.game.contact_input("door-101", True) == {"do": "contact", "door": "door-101", "open": True}
    assert chase.game.contact_input("landing", True) is None
    assert chase.game.contact_input("nowhere", True) is None


def test_a_question_blinks_amber(chase):
    assert chase.do("tap", node="door-102", tag="ball-2").flash == "who"


def test_the_deadline_is_the_first_timer_to_run_out(chase):
    assert chase.game.deadline() is None
    chase.do("hit")
    assert chase.game.deadline() == 122
    chase.do("contact", door="door-101", open=True)
    assert chase.game.deadline() == 23
    chase.do("pause")
    assert chase.game.deadline() is None
    chase.t += 99
    chase.do("resume")
    assert chase.game.deadline() == 123
    chase.t += 30
    chase.do("tick")
    assert [alert["t"] for alert in chase.game.state()["alerts"]] == [123]
    assert chase.game.deadline() == 222
