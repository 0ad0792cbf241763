-- The search index: a user's id, and their name from each word on, in one letter case.
CREATE TABLE IF NOT EXISTS search_terms (
    term    TEXT NOT NULL,
    user_id TEXT NOT NULL,
    PRIMARY KEY (term, user_id)
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS search_terms_by_user ON search_terms (user_id);

CREATE TABLE IF NOT EXISTS search_backfill (
    only_row  INTEGER PRIMARY KEY CHECK (only_row = 1),
    requested INTEGER NOT NULL,
    request   INTEGER NOT NULL,
    source    TEXT,             -- null once the walk is over
    cursor    TEXT    NOT NULL
);

INSERT OR IGNORE INTO search_backfill VALUES (1, 0, 0, 'profiles', '');

CREATE TABLE IF NOT EXISTS sessions (
    user_id    TEXT    NOT NULL,
    connection INTEGER NOT NULL, -- the time of the hello, in microseconds since 1970
    device     TEXT    NOT NULL,
    ended_at   INTEGER NOT NULL, -- milliseconds since 1970, as is expires
    cause      TEXT    NOT NULL,
    node       TEXT    NOT NULL,
    client     TEXT,
    expires    INTEGER NOT NULL,
    PRIMARY KEY (user_id, connection, device)
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS sessions_by_expiry ON sessions (expires);

-- Sessions that ended before this time may be missing.
CREATE TABLE IF NOT EXISTS session_horizon (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    at       INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS notifications (
    user_id   TEXT    NOT NULL,
    thread_id TEXT    NOT NULL,
    seq       INTEGER NOT NULL,
    outcome   TEXT    NOT NULL,
    tries     INTEGER NOT NULL,
    at        INTEGER NOT NULL, -- milliseconds since 1970, as is expires
    expires   INTEGER NOT NULL,
    PRIMARY KEY (user_id, thread_id, seq)
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS notifications_by_expiry ON notifications (expires);
