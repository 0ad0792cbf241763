CREATE TABLE IF NOT EXISTS rider_tags (user_id text PRIMARY KEY, tags text, version bigint);

CREATE TABLE IF NOT EXISTS zones (zone text PRIMARY KEY, version bigint, geojson text);
