CREATE TABLE IF NOT EXISTS deployment (only_row int PRIMARY KEY, id text, name text, format int);

CREATE TABLE IF NOT EXISTS profiles (
    user_id text PRIMARY KEY, name text, avatar text, hide_last_seen boolean, invisible boolean);

CREATE TABLE IF NOT EXISTS friends (user_id text, friend_id text, PRIMARY KEY (user_id, friend_id));

CREATE TABLE IF NOT EXISTS last_seen (
    user_id text PRIMARY KEY, last_active timestamp, last_active_device text, transition_revision bigint);

CREATE TABLE IF NOT EXISTS sharing_rules (user_id text PRIMARY KEY, rules text, version bigint);

CREATE TABLE IF NOT EXISTS archive (
    series text, bucket bigint, at timestamp, id text, body text, PRIMARY KEY ((series, bucket), at, id))
    WITH CLUSTERING ORDER BY (at DESC, id ASC);

CREATE TABLE IF NOT EXISTS location_history (
    user_id text, at timestamp, latitude double, longitude double, expires timestamp, PRIMARY KEY (user_id, at));

CREATE TABLE IF NOT EXISTS riders (user_id text PRIMARY KEY, ping text);

CREATE TABLE IF NOT EXISTS rider_pings (
    user_id text, at timestamp, earns_until timestamp, ping text, PRIMARY KEY (user_id, at));

CREATE TABLE IF NOT EXISTS rider_days (
    user_id text, day date, seconds bigint, through timestamp, PRIMARY KEY (user_id, day));

CREATE TABLE IF NOT EXISTS thread_log (
    thread_id text, kind tinyint, seq bigint, client_key text,
    head bigint static, head_at bigint static, version bigint static, members int static,
    sender text, at bigint, body text, number bigint,
    PRIMARY KEY (thread_id, kind, seq, client_key));

CREATE TABLE IF NOT EXISTS user_threads (user_id text, thread_id text, read_seq bigint, PRIMARY KEY (user_id, thread_id));
