-- Reads the online riders who have some tags and a status, from those whose pings will last longest. Says whether it gave up.
-- ARGV: the time, how many riders, how many to look at, the set of tags, `online`, `busy` or nothing
local AT_ONCE = 500
local most, wanted, status = tonumber(ARGV[2]), wanted_in(ARGV[4]), ARGV[5]
local online = redis.call('ZCOUNT', UNTIL, '(' .. ARGV[1], '+inf')
local last = math.min(online, ARGV[3])
local found = {}
for first = 0, last - 1, AT_ONCE do
  local riders = redis.call('ZRANGE', UNTIL, first, math.min(first + AT_ONCE, last) - 1, 'REV')
  local sets = #wanted > 0 and redis.call('HMGET', TAGS, unpack(riders)) or {}
  for i, rider in ipairs(riders) do
    local json = has_all(sets[i], wanted) and redis.call('HGET', LATEST, rider)
    if json and (status == '' or status == (json:find('"busy":true', 1, true) and 'busy' or 'online')) then
      found[#found + 1] = json
      if #found == most then return {0, found} end
    end
  end
end
return {online > last and 1 or 0, found}
