-- Marks a node as having left.
local node = ARGV[1]

local member = redis.call('HGET', MEMBERS, node)
if member then redis.call('HSET', MEMBERS, node, now .. string.match(member, ' %d+ %d+ ') .. '1') end
return {}
