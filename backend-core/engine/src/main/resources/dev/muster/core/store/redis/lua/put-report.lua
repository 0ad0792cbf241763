-- Keeps a listed node's report. An empty one removes it.
local node, report = unpack(ARGV)
if report == '' then
    redis.call('HDEL', REPORTS, node)
elseif redis.call('HEXISTS', MEMBERS, node) == 1 then
    redis.call('HSET', REPORTS, node, report)
end
return {}
