-- The journal of one round, format 1.
PRAGMA application_id = 1346781512; -- "PFAH"
PRAGMA user_version = 1;

-- JSON values: round, game, opening, opened_t, created, clock, source; and perhaps snapshot, last_times and lost.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Lines stand in the order of arrival. The state is the opening, then all changes in the order of (t, line).
CREATE TABLE entries (
    line INTEGER PRIMARY KEY,
    t REAL NOT NULL,
    sender TEXT NOT NULL,
    key TEXT,
    input TEXT NOT NULL,
    ok INTEGER NOT NULL,
    code TEXT NOT NULL,
    message TEXT NOT NULL,
    notes TEXT,
    changes TEXT
);

-- An index of the keys in entries, up to some line.
CREATE TABLE keys (key TEXT PRIMARY KEY, line INTEGER NOT NULL) WITHOUT ROWID;

-- What to add to a node's monotonic seconds to get t.
CREATE TABLE boots (
    node TEXT NOT NULL,
    boot TEXT NOT NULL,
    shift REAL NOT NULL,
    PRIMARY KEY (node, boot)
) WITHOUT ROWID;

-- Reports of unknown time, for the game master to rule on.
CREATE TABLE held (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    node TEXT NOT NULL,
    input TEXT NOT NULL,
    heard REAL NOT NULL,
    ruling TEXT
);
