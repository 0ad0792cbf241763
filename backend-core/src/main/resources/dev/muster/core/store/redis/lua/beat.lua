-- Lists a node as alive now.
local node, fleet_lease, presence_lease, report = unpack(ARGV)

local is_new = redis.call('HSET', MEMBERS, node, table.concat({now, fleet_lease, presence_lease, 0}, ' '))
redis.call('HSET', REPORTS, node, report)
return {roll(), 1 - is_new, redis.call('SISMEMBER', DRAINS, node)}
