"""Feed each reader of outside data with mangled samples, under a cap on memory and on time."""

import json
import re
import resource
import signal
from contextlib import suppress
from random import Random

from hub.games import spec_of
from hub.mqtt.reports import read_report
from hub.referee.replay import Replay
from hub.roster import UID_FORMATS, read_roster
from hub.rules import new_game
from props.errors import InvalidInputError
from props.gamefile import parse_game, read_game, validate
from props.gamefile.edits import merge
from props.text import decode_text
from tests.cases import read_cases
from tests.hubs import EXTENDED, GAMES, SHIP

MOST_BYTES = 1024 * 2**20
MOST_CPU_S = 5

ODD = [
    *(
        b"",
        b"null",
        b"true",
        b"-1",
        b"0",
        b"1.5",
        b"1e999",
        b"nan",
        b"inf",
        b"9" * 30,
        b"9" * 5000,
        b"[]",
        b"{}",
    ),
    *(
        b'""',
        b'"\\ud800"',
        b'"\\u0000"',
        b'"%s"' % (b"x" * 70_000),
        b"[" * 3000,
        b'{"a":' * 3000,
        b"a." * 3000,
    ),
    *(b"\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\r", b'"', b";", b"\t", "ß²İ٣".encode(), b"0001-01-01T00:00:00"),
    *(b"9999-12-31T23:59:59", b'"../.."', b'[["a"]]', b"=1+1"),
]
WORD = re.compile(rb'"[^"\n]*"|[\w.:-]+')

REPORTS = [
    b'{"v":1,"boot":"a1","seq":7,"type":"tap","uid":"04A23B1A6F6180","side":"far","at_ms":5,"sent_ms":9,"game":"g"}',
    b'{"v":1,"boot":"a1","seq":8,"type":"contact","open":true,"shown":"saved"}',
]
ROSTERS = [
    b"name,role,tags\nDee,victim,A0:00:00:09\nSam,stalker,\nZo\xc3\xab,,962106709424\n",
    b"Passengers\n\nName;Cabin;Attack;Evade;HP;Resources;UID\nDee;C1;2;3;9;1;1426522848\n",
]


def mangle(content, dice):
    for _ in range(dice.choice([1, 1, 1, 2, 3, 8])):
        words, lines = list(WORD.finditer(content)), content.split(b"\n")
        place, way = dice.randrange(len(content) + 1), dice.random()
        if way < 0.7 and words:
            word = dice.choice(words)
            other = dice.choice(ODD) if way < 0.35 else dice.choice(words)[0]
            content = content[: word.start()] + other + content[word.end() :]
        elif way < 0.85:
            lines.insert(dice.randrange(len(lines) + 1), dice.choice(lines))
            del lines[dice.randrange(len(lines))]
            content = b"\n".join(lines)
        else:
            content = (
                content[:place] + dice.randbytes(dice.randrange(3)) + content[place + dice.randrange(9) :]
            )
    return content


def _game_file(content):
    game = new_game(parse_game(decode_text(content, "fuzz"), "fuzz").game)
    json.dumps([game.check(), game.state()], allow_nan=False)


def _roster(game, uid_format):
    return lambda content: validate(
        merge(game.document(), read_roster(content, "fuzz", game, uid_format).patch), ""
    )


def _replay(game):
    def play(content):
        replay = Replay(game)
        replay.play(decode_text(content, "fuzz"), "fuzz")
        json.dumps(replay.result(), allow_nan=False)

    return play


def readers():
    """For each reader's name: its samples, each with the function that reads it."""
    extended, ship = read_game(EXTENDED).game, read_game(SHIP).game
    games = [path.read_bytes() for path in sorted(GAMES.glob("*.toml"))]
    games += [spec_of(name).read_sample().text.encode() for name in ("psychostalker", "puzzles", "ship")]
    return {
        "report": [(report, lambda content: read_report("door", content)) for report in REPORTS],
        "game file": [(game, _game_file) for game in games],
        "CSV": [
            (c, _roster(game, f))
            for c, game in zip(ROSTERS, (extended, ship), strict=True)
            for f in UID_FORMATS
        ],
        "replay": [
            ("\n".join(map(json.dumps, case.inputs())).encode(), _replay(game))
            for name, game in (("psychostalker", extended), ("ship", ship))
            for case in read_cases(GAMES / f"{name}.cases")
        ],
    }


def _too_long(*_):
    raise TimeoutError(f"over {MOST_CPU_S} s of processor time")


def fuzz(seed, tries):
    """Yield each reader's name, how many mangled inputs it read without complaint, and its failures."""
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, _too_long)
    for name, samples in readers().items():
        dice, accepted, failures = Random(f"{name} {seed}"), 0, []
        for _ in range(tries):
            content, read = dice.choice(samples)
            content = mangle(content, dice)
            signal.setitimer(signal.ITIMER_PROF, MOST_CPU_S)
            try:
                with suppress(InvalidInputError):
                    read(content)
                    accepted += 1
            except Exception as error:
                failures.append((error, content))
            signal.setitimer(signal.ITIMER_PROF, 0)
        yield name, accepted, failures
