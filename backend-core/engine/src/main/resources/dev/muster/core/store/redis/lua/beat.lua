-- Lists a node as alive now.
local node, fleet_lease, presence_lease, report, capabilities = unpack(ARGV)

local is_new = redis.call('HSET', MEMBERS, node, table.concat({now, fleet_lease, presence_lease, 0}, ' '))
redis.call('HSET', REPORTS, node, report)
redis.call('HSET', CAPABILITIES, node, capabilities)

-- A node of the first release removes a member but not its capabilities, so those are tidied here.
if is_new == 1 then
    for _, listed in ipairs(redis.call('HKEYS', CAPABILITIES)) do
        if redis.call('HEXISTS', MEMBERS, listed) == 0 then redis.call('HDEL', CAPABILITIES, listed) end
    end
end
return {member_list(), 1 - is_new, redis.call('SISMEMBER', DRAINS, node)}
