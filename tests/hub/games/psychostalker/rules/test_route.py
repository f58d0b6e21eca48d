from tests.hub.games.psychostalker.rules.table import Table

THIRD_FLOOR = {
    "places": {
        "hall-3": {"kind": "hall", "floor": 3},
        "room-301": {"kind": "room", "floor": 3},
        "annex": {"kind": "hall", "floor": 1, "joins": ["hall-1"]},
        "back-stairs": {"kind": "stairs", "joins": ["annex", "hall-3"]},
    },
    "doors": {"door-301": {"from": "hall-3", "to": "room-301"}},
}


def route(table):
    return [step["place"] for step in table.view("sam")["retreat"]["route"]]


def test_the_route_leads_by_the_stairs_to_an_unlocked_room(chase):
    assert chase.view("sam")["retreat"] is None
    chase.do("hit", at="room-102")
    assert route(chase) == ["hall-1", "stairs", "hall-2", "room-202"]
    assert chase.view("sam")["retreat"]["route"][-1] == {
        "place": "room-202",
        "name": "Room 202",
        "door": "door-202",
    }


def test_the_route_follows_him_and_the_locks(chase):
    chase.do("hit")
    chase.do("arrive", player="sam", at="hall-2")
    assert route(chase) == ["room-202"]
    chase.do("place", prop="lock-silver", on="door-202")
    assert route(chase) == ["room-201"]


def test_from_the_stairs_it_leads_away_from_his_last_floor(chase):
    chase.do("arrive", player="sam", at="hall-2")
    chase.do("hit", at="stairs")
    assert route(chase) == ["hall-1", "room-102"]


def test_a_locked_room_is_left_from_inside(chase):
    chase.do("hit", at="room-201")
    assert route(chase) == ["hall-2", "stairs", "hall-1", "room-102"]


def test_he_takes_the_nearest_stairs():
    chase = Table(**THIRD_FLOOR).started()
    chase.do("hit", at="annex")
    assert route(chase) == ["back-stairs", "hall-3", "room-301"]


def test_stairs_that_lead_only_to_locked_rooms_are_passed_by():
    chase = Table(**THIRD_FLOOR).started()
    chase.do("place", prop="lock-bronze", on="door-202")
    chase.do("hit", at="hall-1")
    assert route(chase) == ["annex", "back-stairs", "hall-3", "room-301"]


def test_there_is_no_route_if_every_room_is_locked_even_when_one_stands_open(chase):
    chase.do("place", prop="lock-bronze", on="door-202")
    chase.do("contact", door="door-202", open=True)
    chase.do("hit")
    assert route(chase) == []


def test_the_route_never_leads_outside():
    chase = Table(
        places={"hall-2": {"joins": ["quad"]}, "annex": {"kind": "hall", "floor": 1, "joins": ["quad"]}}
    )
    chase.started().do("hit", at="annex")
    assert route(chase) == []
