-- Not a column of profiles, because a node of the first release inserts there by position.
CREATE TABLE statuses (
    user_id TEXT PRIMARY KEY,
    status TEXT NOT NULL
) WITHOUT ROWID;
