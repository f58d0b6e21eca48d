import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import Flask, request

from hub.web.presses import LONGEST_PRESS, PATH, giving_up_the_turn, one_at_a_time
from tests.parts import until


@pytest.fixture
def rush():
    """Yield a way to post, the actions that have begun, and what lets `work` and `sync` end."""
    app, begun, may_finish = Flask(__name__), [], threading.Event()
    app.wsgi_app = one_at_a_time(app.wsgi_app)

    @app.post(PATH)
    def act():
        begun.append(do := request.json["do"])
        if do == "work":
            may_finish.wait(60)
        elif do == "sync":
            with giving_up_the_turn():
                may_finish.wait(60)
        elif do == "fail":
            with giving_up_the_turn():
                raise ValueError
        return request.json

    with ThreadPoolExecutor(5) as phones:
        yield lambda **given: phones.submit(app.test_client().post, PATH, json=given), begun, may_finish
        may_finish.set()


def test_a_press_waits_for_the_one_in_hand_but_a_call_for_help_and_a_long_action_do_not(rush):
    post, begun, may_finish = rush
    post(do="work")
    until(lambda: begun)
    press = post(do="safe")
    assert post(do="help").result().json == {"do": "help"}
    assert post(do="edit", text="x" * LONGEST_PRESS).result().status_code == 200
    assert begun == ["work", "help", "edit"]
    may_finish.set()
    assert press.result().json == {"do": "safe"}


def test_presses_wait_for_the_disk_together_and_one_that_fails_keeps_no_turn(rush):
    post, begun, _ = rush
    assert post(do="fail").result().status_code == 500
    for _ in range(3):
        post(do="sync")
    until(lambda: begun.count("sync") == 3)
