"""Delays, sequences, music and screens, and cues on the time left and on puzzles."""

import pytest

from tests.parts import ROOT

IDOLS = ROOT / "hub/games/puzzles/sample.toml"


def says(word):
    return f'mqtt = {{ topic = "lamp", payload = "{word}" }}'


STORM = f"""
flash = {{ verdict = "killed", music = "drone", then = ["rumble", "rain"], {says("flash")} }}
rumble = {{ delay_s = 2, then = "calm", {says("rumble")} }}
rain = {{ delay_s = 1, picture = "rain.png", hold_s = 10, then = "calm", {says("rain")} }}
calm = {{ delay_s = 4, {says("calm")} }}
enough = {{ stops = "flash" }}
"""


def on(night, name=""):
    return {it.layer: it.cue_id for it, _ in night.stage.speakers.news("page", name, "", 0).standing}


def test_each_step_follows_after_its_delay_and_runs_once(theatre):
    night = theatre(STORM)
    night.do("kill", player="ana")
    heard = []
    for _ in range(8):
        heard.append(len(night.payloads))
        night.wait(1)
    assert (heard, night.payloads) == ([1, 2, 3, 3, 3, 4, 4, 4], ["flash", "rain", "rumble", "calm"])
    assert on(night) == {"music": "flash", "picture": "rain"}
    night.wait(4)
    assert on(night) == {"music": "flash"}


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda night: (night.do("help", player="ben"), night.do("all_clear")),
        lambda night: night.stage.stop(),
        lambda night: night.stage.fire_by_hand("enough"),
        lambda night: night.new_round(),
    ],
    ids=["help", "stop", "another cue", "a new round"],
)
def test_a_sequence_that_is_stopped_does_not_go_on(theatre, interrupt):
    night = theatre(STORM)
    night.do("kill", player="ana")
    interrupt(night)
    night.wait(8)
    assert (night.payloads, on(night)) == (["flash"], {})


def test_a_restart_replays_nothing_of_a_sequence(theatre):
    night = theatre(STORM)
    night.do("kill", player="ana")
    with night.restarted() as again:
        again.wait(8)
        assert (again.payloads, on(again)) == ([], {})


def test_a_late_report_and_an_undo_do_not_start_it_again(theatre):
    night = theatre(STORM)
    night.wait(20)
    night.do("kill", player="ana")
    night.tap("ben", at="glove", ago=10)
    night.undo_last()
    night.wait(8)
    assert night.payloads == ["flash", "rain", "rumble", "calm"]


def test_a_named_speaker_keeps_its_own_music_until_all_get_another(theatre):
    night = theatre('all = { music = "drone" }\nattic = { music = "chime", speaker = "attic" }')
    for cue, playing in (("all", ("all", "all")), ("attic", ("attic", "all")), ("all", ("all", "all"))):
        night.stage.fire_by_hand(cue)
        assert (on(night, "attic")["music"], on(night, "hall")["music"]) == playing


def test_what_plays_follows_its_cue_to_a_renamed_speaker_and_ends_with_it(theatre):
    night = theatre('hum = { music = "drone", speaker = "attic" }')
    night.stage.fire_by_hand("hum")
    night.do("edit", patch={"cues": {"hum": {"speaker": "loft"}}})
    assert (on(night, "attic"), on(night, "loft")) == ({}, {"music": "hum"})
    night.do("edit", patch={"cues": {"hum": None}})
    assert on(night, "loft") == {}


def test_the_time_left_fires_once_and_so_does_its_end(theatre):
    night = theatre(f"soon = {{ left_s = 5, {says('soon')} }}\nup = {{ left_s = 0, {says('up')} }}")
    night.new_round()
    night.do("edit", patch={"house": {"round_s": 10}})
    night.do("start")
    night.wait(4)
    night.do("pause")
    night.wait(4)
    assert night.payloads == []
    night.do("resume")
    night.wait(2)
    assert night.payloads == ["soon"]
    night.wait(8)
    assert (night.referee.game.phase, night.payloads) == ("over", ["soon", "up"])


def test_a_puzzles_cue_fires_when_it_is_solved_and_not_when_it_opens(theatre):
    night = theatre(f'sung = {{ puzzle = "chant", {says("sung")} }}', IDOLS)
    night.do("solve", puzzle="idols")
    assert night.payloads == []
    night.do("solve", puzzle="chant")
    night.do("solve", puzzle="word")
    night.undo_last()
    assert night.payloads == ["sung"]
