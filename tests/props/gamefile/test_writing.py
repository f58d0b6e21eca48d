import tomllib

import pytest

from props.gamefile.edits import merge, overlap, rewrite

TEXT = """\
# The top
title = "Idols"  # on every card
safety.phone = "1"

# Who plays
[players]
ana = { name = "Ana" }  # pays later

# The first puzzle
[puzzles.idols]
kind = "place"
hints = [
  "Look up.",  # too easy?
  "Look down.",
]

# The second puzzle
[puzzles.chant]
kind = "sequence"

[[puzzles.chant.steps]]
node = "altar"  # by the window

[[puzzles.chant.steps]]
node = "chest"

# What they drive
[outputs]
latch = { until = "chant" }
"""
COMMENTS = [line[line.index("#") :] for line in TEXT.splitlines() if "#" in line]


@pytest.mark.parametrize(
    ("patch", "lost"),
    [
        ({"title": "New", "limit_s": 5}, []),
        ({"safety": {"stop_word": "Halt"}}, []),
        ({"players": {"ana": {"name": "Anna"}, "ben": {}}}, []),
        ({"puzzles": {"idols": {"hints": ["Look up.", "Look left.", "Look right."]}}}, []),
        ({"puzzles": {"idols": {"hints": ["First.", "Look up."]}}}, []),
        ({"puzzles": {"idols": None}}, ["# too easy?"]),
        ({"puzzles": {"chant": None}}, ["# by the window"]),
        ({"puzzles": {"chant": {"steps": [{"node": "altar"}]}}}, []),
        ({"puzzles": {"chant": {"steps": [{"node": "altar"}, {"node": "urn"}, {"node": "x"}]}}}, []),
        ({"puzzles": {"chant": {"within_s": 5}}}, []),
        ({"puzzles": {"word": {"kind": "code"}}}, []),
        ({"cues": {"bang": {"sound": "horn"}}}, []),
    ],
)
def test_a_change_reads_back_as_meant_and_keeps_the_comments_of_all_else_in_order(patch, lost):
    text = rewrite(TEXT, patch)
    assert tomllib.loads(text) == merge(tomllib.loads(TEXT), patch)
    assert [line[line.index("#") :] for line in text.splitlines() if "#" in line] == [
        comment for comment in COMMENTS if comment not in lost
    ]
    assert "# What they drive\n[outputs]" in text


def test_patches_overlap_only_where_both_change_one_thing():
    rename = {"players": {"ana": {"name": "Anna"}}}
    assert overlap(rename, {"players": {"ana": {"role": "out"}, "ben": None}}) is None
    assert overlap(rename, {"players": {"ana": None}}) == ("players", "ana")
    assert overlap(rename, {"players": {"ana": {"name": "Ann"}}}) == ("players", "ana", "name")
