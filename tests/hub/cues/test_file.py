import pytest

from hub.cues.sound_files import LARGEST_MB, unplayable
from props.errors import InvalidInputError
from props.gamefile import parse_game, validate
from tests.hubs import SHIP, SMALL


def game_with(cue, game=SMALL):
    return parse_game(f"{game.read_text()}\n[cues]\nc = {{ {cue} }}\n", "night.toml").game


@pytest.mark.parametrize(
    ("cue", "key", "advice"),
    [
        ('verdict = "kiled", sound = "bell"', "verdict", 'Did you mean "killed"?'),
        ('verdict = "fought", sound = "bell"', "verdict", "there is no verdict"),
        ('verdict = "propped", sound = "bell"', "verdict", 'Write alert = "propped"'),
        ('alert = "killed", sound = "bell"', "alert", 'Write verdict = "killed"'),
        ('alert = "proped", sound = "bell"', "alert", 'Did you mean "propped"?'),
        ('alert = "help", sound = "bell"', "alert", "on_help"),
        ('picture = "map.svg"', "picture", "is no picture file"),
        ('video = "../intro.mp4"', "video", "not in the game file's folder"),
        ('sound = "bell", loop = true', "loop", 'write it as "music"'),
        ('left_s = 60, clock_s = 5, sound = "bell"', "left_s", "Make a cue for each"),
        ('puzzle = "idols", sound = "bell"', "puzzle", "there is no puzzle"),
        ('then = "c"', "then", "this never ends: c, then c"),
        ('stops = "nothing"', "stops", "there is no cue"),
        ('osc = { to = "127.0.0.1", address = "/go" }', "osc.to", "add the port"),
        ('osc = { to = "qlab.local:53000", address = "/go" }', "osc.to", "is no IP address"),
        ('osc = { to = "127.0.0.1:9", address = "go now" }', "osc.address", "is no OSC address"),
        ('osc = { to = "127.0.0.1:9", address = "/go", args = [[1]] }', "osc.args", "an OSC argument is"),
        ('dmx = { to = "127.0.0.1", channels = { 1 = 9 } }', "dmx", "would leave these lights dark"),
        ('dmx = { to = "127.0.0.1", on_help = { 513 = 9 } }', "dmx.on_help", "is no channel"),
        ('dmx = { to = "127.0.0.1", on_help = { 1 = 256 } }', "dmx.on_help.1", "The most is 255"),
        ('dmx = { to = "127.0.0.1", protocol = "sACN", universe = 0, on_help = {} }', "dmx", "no universe 0"),
        ('sound = "screem"', "sound", 'Did you mean "scream"?'),
        ('sound = "howl.txt"', "sound", "Use one of: .mp3"),
        ('sound = "../howl.mp3"', "sound", 'Copy it there, and write "howl.mp3"'),
        ("sound = 'C:\\music\\howl.mp3'", "sound", 'write "howl.mp3"'),
        ('sound = "/music/howl.mp3"', "sound", 'write "howl.mp3"'),
        ('sound = "bell", volume = 80', "volume", "The most is 1"),
        ('soud = "bell"', "soud", 'Did you mean "sound"?'),
        ('verdict = "hit", clock_s = 5, sound = "bell"', "clock_s", "Make a cue for each"),
        ('clock_s = "10:00", sound = "bell"', "clock_s", "a number with no quotes"),
        ('door = "door-101", sound = "bell"', "door", "narrows a verdict"),
        ('verdict = "hit", node = "glvoe", sound = "bell"', "node", 'Did you mean "glove"?'),
        ('verdict = "hit", player = "anna", sound = "bell"', "player", 'Did you mean "ana"?'),
        ('light = { colour = "redd" }', "light.colour", 'Did you mean "red"?'),
        ('light = { color = "red" }', "light.color", 'Did you mean "colour"?'),
        ('light = { colour = "#f00" }', "light.colour", "six digits"),
        ('light = { colour = "red", pattern = "strob" }', "light.pattern", 'Did you mean "strobe"?'),
        ('light = { colour = "red", nodes = ["door-110"] }', "light.nodes", 'Did you mean "door-101"?'),
        ('light = { colour = "red", seconds = 301 }', "light.seconds", "The most is 300"),
        ('light = "red"', "light", "a table"),
        ('mqtt = { topic = "wled/#" }', "mqtt.topic", "Name one topic"),
        ('mqtt = { topic = "$SYS/x" }', "mqtt.topic", "Name one topic"),
        ('mqtt = { topic = "" }', "mqtt.topic", "is no topic"),
        ('mqtt = { topic = "a\\u0000b" }', "mqtt.topic", "is no topic"),
        ('mqtt = { topic = "pfahler/nodes/glove/report" }', "mqtt.topic", "the hub's own"),
        ('mqtt = { topic = "other/game/nodes/glove/state" }', "mqtt.topic", "the hub's own"),
        ('mqtt = { topic = "other/hub/status" }', "mqtt.topic", "the hub's own"),
        ('mqtt = { topic = "homeassistant/status" }', "mqtt.topic", "the hub's own"),
        ('mqtt = { topic = "a", paylod = "x" }', "mqtt.paylod", 'Did you mean "payload"?'),
        ('mqtt = { topic = "a", payload = 2027-01-01 }', "mqtt.payload", "in quotes"),
        (f'mqtt = {{ topic = "a", payload = "{"x" * 5000}" }}', "mqtt.payload", "Shorten it"),
    ],
    ids=lambda value: value[:50],
)
def test_a_slip_is_one_error_with_its_place_and_its_fix(cue, key, advice):
    with pytest.raises(InvalidInputError) as raised:
        game_with(cue)
    [problem] = raised.value.problems
    assert problem.startswith(f"night.toml: cues.c.{key}: ")
    assert advice in problem


def test_a_cue_must_do_something():
    with pytest.raises(InvalidInputError, match=r"cues\.c: this cue does nothing"):
        game_with('verdict = "killed"')


def test_all_the_slips_in_a_cue_come_at_once():
    with pytest.raises(InvalidInputError) as raised:
        game_with('verdict = "kiled", sound = "screem"')
    assert len(raised.value.problems) == 2


def test_each_game_has_its_own_verdicts():
    assert game_with('verdict = "Fought", sound = "Bell"', SHIP).cues["c"].verdict == ("fought",)
    with pytest.raises(InvalidInputError, match="there is no door"):
        game_with('verdict = "fought", door = "door-101", sound = "bell"', SHIP)


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ('"ON"', "ON"),
        ("128", "128"),
        ("true", "true"),
        ('{ on = true, n = "Zoë" }', '{"on": true, "n": "Zoë"}'),
    ],
)
def test_a_payload_is_text_or_else_json_also_after_an_edit(written, sent):
    game = game_with(f'mqtt = [{{ topic = "a", payload = {written} }}], light = {{ colour = "RED" }}')
    assert game.cues["c"].mqtt[0].payload == sent
    assert validate(game.document(), "again").cues == game.cues


def test_sound_files_are_looked_for_beside_the_game_file(tmp_path):
    game = game_with("sound = 'sounds\\howl.mp3'")
    (tmp_path / "sounds").mkdir()
    (tmp_path / "sounds" / "Howl.mp3").touch()
    if not (path := tmp_path / "sounds" / "howl.mp3").exists():
        assert 'Did you mean "Howl.mp3"?' in next(unplayable(game, tmp_path))
    for size, faults in ((0, ["is empty"]), (LARGEST_MB * 1_000_001, ["is over"]), (100, [])):
        with path.open("wb") as file:
            file.truncate(size)
        assert [fault.split('" ')[1][: len(faults[0])] for fault in unplayable(game, tmp_path)] == faults
