import threading

from hub.referee.right_of_way import GRACE_S, RightOfWay


class TapInHand:
    """A lock that stays taken, on a clock that moves only while someone waits for it."""

    def __init__(self):
        self.now = 0.0

    def locked(self):
        return True

    def acquire(self, timeout):
        self.now += timeout
        return False


def test_work_stands_still_while_a_tap_is_in_hand(monkeypatch):
    monkeypatch.setattr("hub.referee.right_of_way.GRACE_S", 60)
    way, done = RightOfWay(), []
    steps = way.giving_way(range(3))
    done.append(next(steps))
    work = threading.Thread(target=lambda: done.extend(steps))
    with way.taken:
        work.start()
        work.join(0.1)
        assert done == [0]
    work.join()
    assert done == [0, 1, 2]


def test_in_a_flood_of_taps_work_still_gets_half_of_the_time():
    tap = TapInHand()
    way = RightOfWay(lambda: tap.now)
    way.taken = tap
    for _ in way.giving_way(range(101)):
        tap.now += 1
    assert round(tap.now, 6) == 101 + 100 + GRACE_S
