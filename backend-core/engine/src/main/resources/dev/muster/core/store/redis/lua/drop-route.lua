-- Deletes a route if nothing has replaced it.
-- KEYS: route
-- ARGV: the route as it was read
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
return {}
