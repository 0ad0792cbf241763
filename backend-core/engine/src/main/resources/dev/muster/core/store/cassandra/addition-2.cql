CREATE TABLE IF NOT EXISTS search_terms (
    initial int, bucket int, term text, user_id text, PRIMARY KEY ((initial, bucket), term, user_id));

CREATE TABLE IF NOT EXISTS search_users (user_id text, term text, PRIMARY KEY (user_id, term));

CREATE TABLE IF NOT EXISTS search_backfill (
    only_row int PRIMARY KEY, requested bigint, request bigint, source text, cursor text);

CREATE TABLE IF NOT EXISTS sessions (
    user_id text, connection bigint, device text, ended_at timestamp, cause text, node text, client text,
    expires timestamp, PRIMARY KEY (user_id, connection, device))
    WITH CLUSTERING ORDER BY (connection DESC, device ASC);

CREATE TABLE IF NOT EXISTS session_horizon (only_row int PRIMARY KEY, at timestamp);

CREATE TABLE IF NOT EXISTS notifications (
    user_id text, thread_id text, seq bigint, outcome text, tries int, at timestamp, expires timestamp,
    PRIMARY KEY (user_id, thread_id, seq));
