from hub.games.psychostalker import SPEC

SAMPLE = SPEC.read_sample()
