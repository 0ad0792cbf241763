-- Removes a node unless it has beaten since it was read.
local node, as_read = unpack(ARGV)

local member = redis.call('HGET', MEMBERS, node)
if member and member ~= as_read then return {0} end
redis.call('HDEL', MEMBERS, node)
redis.call('HDEL', REPORTS, node)
redis.call('HDEL', CAPABILITIES, node)
redis.call('SREM', DRAINS, node)
return {1}
