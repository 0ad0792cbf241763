CREATE TABLE IF NOT EXISTS deployment (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    id       TEXT    NOT NULL,
    name     TEXT    NOT NULL,
    format   INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS profiles (
    user_id        TEXT PRIMARY KEY,
    name           TEXT,
    avatar         TEXT,
    hide_last_seen INTEGER NOT NULL,
    invisible      INTEGER NOT NULL
) WITHOUT ROWID;

-- A friendship is two rows, one for each direction.
CREATE TABLE IF NOT EXISTS friends (
    user_id   TEXT NOT NULL,
    friend_id TEXT NOT NULL,
    PRIMARY KEY (user_id, friend_id)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS last_seen (
    user_id             TEXT PRIMARY KEY,
    last_active         INTEGER NOT NULL, -- milliseconds since 1970
    last_active_device  TEXT    NOT NULL,
    transition_revision INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS sharing_rules (
    user_id TEXT PRIMARY KEY,
    rules   TEXT    NOT NULL, -- JSON
    version INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS archive (
    series TEXT    NOT NULL,
    at     INTEGER NOT NULL, -- milliseconds since 1970
    id     TEXT    NOT NULL,
    body   TEXT    NOT NULL, -- JSON
    PRIMARY KEY (series, at, id)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS location_history (
    user_id   TEXT    NOT NULL,
    at        INTEGER NOT NULL, -- milliseconds since 1970, as is expires
    latitude  REAL    NOT NULL,
    longitude REAL    NOT NULL,
    version   INTEGER NOT NULL,
    expires   INTEGER NOT NULL,
    PRIMARY KEY (user_id, at)
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS location_history_by_expiry ON location_history (expires);

-- Keeps out the points that were on their way when a user deleted their history.
CREATE TABLE IF NOT EXISTS history_deletions (
    user_id TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    expires INTEGER NOT NULL
) WITHOUT ROWID;

-- Each rider's latest ping.
CREATE TABLE IF NOT EXISTS riders (
    user_id TEXT PRIMARY KEY,
    at      INTEGER NOT NULL, -- milliseconds since 1970, as are earns_until and through below
    ping    TEXT    NOT NULL  -- JSON
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS rider_pings (
    user_id     TEXT    NOT NULL,
    at          INTEGER NOT NULL,
    earns_until INTEGER NOT NULL,
    ping        TEXT    NOT NULL,
    PRIMARY KEY (user_id, at)
) WITHOUT ROWID;

-- What the pings that are no longer kept earned.
CREATE TABLE IF NOT EXISTS rider_days (
    user_id TEXT    NOT NULL,
    day     TEXT    NOT NULL,
    seconds INTEGER NOT NULL,
    through INTEGER NOT NULL,
    PRIMARY KEY (user_id, day)
) WITHOUT ROWID;

-- A thread's head. Times in the tables of threads are microseconds since 1970.
CREATE TABLE IF NOT EXISTS threads (
    thread_id TEXT PRIMARY KEY,
    head      INTEGER NOT NULL,
    head_at   INTEGER NOT NULL,
    version   INTEGER NOT NULL,
    members   INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS charters (
    thread_id TEXT PRIMARY KEY,
    charter   TEXT NOT NULL -- JSON
);

CREATE TABLE IF NOT EXISTS messages (
    thread_id  TEXT    NOT NULL,
    seq        INTEGER NOT NULL,
    client_key TEXT    NOT NULL,
    sender     TEXT,
    at         INTEGER NOT NULL,
    text       TEXT    NOT NULL,
    PRIMARY KEY (thread_id, seq),
    UNIQUE (thread_id, client_key)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS user_threads (
    user_id   TEXT    NOT NULL,
    thread_id TEXT    NOT NULL,
    read_seq  INTEGER NOT NULL,
    PRIMARY KEY (user_id, thread_id)
) WITHOUT ROWID;
