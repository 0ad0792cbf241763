-- Lists a node as alive now, and returns every member.
local node, fleet_lease, presence_lease, capabilities = unpack(ARGV)

local is_new = redis.call('HSET', MEMBERS, node, table.concat({now, fleet_lease, presence_lease, 0}, ' '))
redis.call('HSET', CAPABILITIES, node, capabilities)

-- A node of the first release removes a member but not its capabilities, so those are tidied here.
if is_new == 1 then
    local listed = {}
    for _, member in ipairs(redis.call('HKEYS', MEMBERS)) do listed[member] = true end
    for _, member in ipairs(redis.call('HKEYS', CAPABILITIES)) do
        if not listed[member] then redis.call('HDEL', CAPABILITIES, member) end
    end
end
return {member_list(), 1 - is_new, redis.call('SISMEMBER', DRAINS, node)}
