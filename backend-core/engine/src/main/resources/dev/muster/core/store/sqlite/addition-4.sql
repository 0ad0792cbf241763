CREATE TABLE rider_tags (
    user_id TEXT PRIMARY KEY,
    tags    TEXT    NOT NULL, -- with commas between
    version INTEGER NOT NULL  -- microseconds since 1970, as below
) WITHOUT ROWID;

CREATE TABLE zones (
    zone    TEXT    NOT NULL PRIMARY KEY,
    version INTEGER NOT NULL,
    geojson TEXT    NOT NULL
);
