-- Removes a node unless it has beaten since it was read. One that did not leave is kept among the forgotten for a while.
local node, as_read, kept_ms = unpack(ARGV)

local member = redis.call('HGET', MEMBERS, node)
if member and member ~= as_read then return {0} end
if member and member:sub(-1) == '0' then
    local forgotten = redis.call('HGETALL', FORGOTTEN)
    for i = 1, #forgotten, 2 do
        local last_beat = forgotten[i + 1]:match('%d+')
        if now - last_beat > kept_ms * 1000 then redis.call('HDEL', FORGOTTEN, forgotten[i]) end
    end
    redis.call('HSET', FORGOTTEN, node, member)
    redis.call('PEXPIRE', FORGOTTEN, kept_ms)
end
redis.call('HDEL', MEMBERS, node)
redis.call('HDEL', REPORTS, node)
redis.call('HDEL', CAPABILITIES, node)
redis.call('SREM', DRAINS, node)
return {1}
