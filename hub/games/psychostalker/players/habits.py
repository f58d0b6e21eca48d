"""What the simulated players are assumed to be like. These are guesses: none was measured on people."""

CROSS_S = {"hall": 12, "room": 4, "stairs": 5, "outside": 45}
FLIGHT_S = 8
SEARCH_S = {"hall": 20, "room": 40, "stairs": 8, "outside": 60}
HANDLE_S = 4
READ_S = 15
FINDS = 0.85
SOLVES = 0.5
STALE_S = 600

HEAD_START_S = 90
STALKER_SLOWER = 1.5
LURKS = 0.4
LURK_S = 40
CATCHES = {"hall": 0.15, "room": 0.4}
AMBUSH = 2
HITS = 0.6
SLAYS = 0.5
SLAYS_IN_RETREAT = 0.9
SHUN_S = 40

MEDDLES = 0.5
MOST_CARRIED_PLACES = 4
ZOMBIE_REST_S = 45

LONGEST_GAME_S = 3 * 3600

ASSUMPTIONS = (
    "Everybody knows the floor plan, and of locks, props and people only what they have seen. "
    "Nobody tells anybody anything, and nobody breaks a rule.",
    f"Crossing a hall takes about {CROSS_S['hall']} s, a flight of stairs {FLIGHT_S} s, "
    f"and a walk outside {CROSS_S['outside']} s.",
    f"Searching a room takes about {SEARCH_S['room']} s, and finds each thing there {FINDS:.0%} of the time. "
    f"Each clue that a victim reads tells them where the wand is {SOLVES:.0%} of the time.",
    f"A stalker keeps to the house's head start, or gives {HEAD_START_S} s if it has none. "
    f"He walks from place to place, and at {LURKS:.0%} of them he lies in wait. "
    "Several do not work together.",
    f"On meeting him, a victim is caught {CATCHES['hall']:.0%} of the time in a hall and "
    f"{CATCHES['room']:.0%} in a room, {AMBUSH} times as often in an ambush, and never on the stairs.",
    f"A victim carries one weapon, and a throw hits {HITS:.0%} of the time. "
    f"The wand's bearer hunts him, and touches him first {SLAYS:.0%} of the time.",
    f"Zombies stay inside. At {MEDDLES:.0%} of their finds they carry something up to "
    f"{MOST_CARRIED_PLACES} places away, and they take keys off locks and move locks too.",
    f"A game that has no winner after {LONGEST_GAME_S // 3600} hours is stuck.",
)
