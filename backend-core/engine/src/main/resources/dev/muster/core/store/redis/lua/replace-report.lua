-- Replaces a node's report unless it has published another since it was read.
local node, as_read, report = unpack(ARGV)
if redis.call('HGET', REPORTS, node) == as_read then redis.call('HSET', REPORTS, node, report) end
return {}
