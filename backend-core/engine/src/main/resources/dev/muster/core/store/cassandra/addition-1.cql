CREATE TABLE IF NOT EXISTS blocks (
    user_id text, own boolean, other_id text, in_force boolean, PRIMARY KEY (user_id, own, other_id));

CREATE TABLE IF NOT EXISTS active_threads (
    user_id text, thread_id text, revision bigint, PRIMARY KEY (user_id, thread_id))
    WITH gc_grace_seconds = 0;

CREATE TABLE IF NOT EXISTS parked_threads (
    user_id text, minus_at bigint, thread_id text, revision bigint, PRIMARY KEY (user_id, minus_at, thread_id))
    WITH gc_grace_seconds = 0;

CREATE TABLE IF NOT EXISTS parked_members (
    thread_id text, user_id text, minus_at bigint, revision bigint, PRIMARY KEY (thread_id, user_id))
    WITH gc_grace_seconds = 0;

CREATE TABLE IF NOT EXISTS inbox_indexes (user_id text PRIMARY KEY, begun_at bigint);

CREATE TABLE IF NOT EXISTS older_nodes (only_row int PRIMARY KEY, seen_at bigint);

CREATE TABLE IF NOT EXISTS invitations (user_id text PRIMARY KEY, day bigint, made int, last_key text);
