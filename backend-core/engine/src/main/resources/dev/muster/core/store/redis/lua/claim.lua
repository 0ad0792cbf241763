-- Takes a named lock that is free, or renews one that the node holds.
-- KEYS: the lock
-- ARGV: node, milliseconds
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return {0} end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return {1}
