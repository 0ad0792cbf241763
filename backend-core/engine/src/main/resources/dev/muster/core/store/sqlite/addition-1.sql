CREATE TABLE IF NOT EXISTS blocks (
    user_id  TEXT NOT NULL,
    other_id TEXT NOT NULL, -- whom the user has blocked
    PRIMARY KEY (user_id, other_id)
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS blocks_by_other ON blocks (other_id);

CREATE TABLE IF NOT EXISTS invitations (
    user_id  TEXT PRIMARY KEY,
    day      INTEGER NOT NULL, -- since 1970, in UTC
    made     INTEGER NOT NULL,
    last_key TEXT    NOT NULL
) WITHOUT ROWID;

-- The inbox index. Its times are microseconds since 1970.
CREATE TABLE IF NOT EXISTS active_threads (
    user_id   TEXT    NOT NULL,
    thread_id TEXT    NOT NULL,
    revision  INTEGER NOT NULL,
    PRIMARY KEY (user_id, thread_id)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS parked_threads (
    thread_id TEXT    NOT NULL,
    user_id   TEXT    NOT NULL,
    minus_at  INTEGER NOT NULL, -- negated, so that the inbox's order is ascending
    revision  INTEGER NOT NULL,
    PRIMARY KEY (thread_id, user_id)
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS parked_threads_in_order ON parked_threads (user_id, minus_at, thread_id, revision);

CREATE TABLE IF NOT EXISTS inbox_indexes (
    user_id  TEXT PRIMARY KEY,
    begun_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS older_nodes (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    seen_at  INTEGER NOT NULL
);

-- Whoever has a seat has not left, in whichever order a leaving and a new joining were written.
CREATE TRIGGER IF NOT EXISTS seated AFTER INSERT ON charters BEGIN
    UPDATE user_threads SET read_seq = 0
    WHERE user_id IN (SELECT key FROM json_each(NEW.charter, '$.members')) AND thread_id = NEW.thread_id AND read_seq < 0;
END;

-- An older node can have the file to itself, with no newer one there to see it. These keep the index right under it.
CREATE TRIGGER IF NOT EXISTS listed AFTER INSERT ON user_threads BEGIN
    INSERT INTO active_threads VALUES (NEW.user_id, NEW.thread_id, 0) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER IF NOT EXISTS listed_again AFTER UPDATE ON user_threads WHEN OLD.read_seq < 0 AND NEW.read_seq >= 0 BEGIN
    INSERT INTO active_threads VALUES (NEW.user_id, NEW.thread_id, 0) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER IF NOT EXISTS appended AFTER UPDATE OF head ON threads BEGIN
    INSERT INTO active_threads SELECT user_id, thread_id, revision + 1 FROM parked_threads WHERE thread_id = NEW.thread_id
    ON CONFLICT DO UPDATE SET revision = max(revision, excluded.revision);
END;

CREATE TRIGGER IF NOT EXISTS unlisted AFTER DELETE ON user_threads BEGIN
    DELETE FROM active_threads WHERE user_id = OLD.user_id AND thread_id = OLD.thread_id;
    DELETE FROM parked_threads WHERE user_id = OLD.user_id AND thread_id = OLD.thread_id;
    DELETE FROM inbox_indexes WHERE user_id = OLD.user_id;
END;
