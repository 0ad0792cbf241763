-- The prelude of every script on the registry.
-- KEYS: members (node -> "last beat, fleet lease, presence lease, left"), reports (node -> JSON), nodes asked to drain,
--       capabilities (node -> words), forgotten members (as members)
local MEMBERS, REPORTS, DRAINS, CAPABILITIES, FORGOTTEN = unpack(KEYS)

local time = redis.call('TIME')
local now = string.format('%.0f', time[1] * 1000000 + time[2])

local function member_list() return {now, redis.call('HGETALL', MEMBERS), redis.call('HGETALL', CAPABILITIES)} end
