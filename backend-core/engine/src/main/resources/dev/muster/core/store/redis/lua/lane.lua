-- The prelude of every script on one lane of riders.
-- KEYS: latest pings, their times, when each online rider lapses, counts by cell, the stream, the mark that the lane
-- is whole; then an index for each resolution, finest first, in which a rider's score is their cell
local LATEST, TIMES, UNTIL, COUNTS, STREAM, WHOLE = unpack(KEYS, 1, 6)
local INDEXES = {unpack(KEYS, 7)}
local COUNTED = 3
local GROUP = 'muster'
local PING_FIELDS = 4 + #INDEXES

-- The pings of the riders whom this call has found to have lapsed.
local lapsed = {}

local function unindex(rider)
  if redis.call('ZREM', UNTIL, rider) == 0 then return end
  local cell = string.format('%.0f', redis.call('ZSCORE', INDEXES[COUNTED], rider))
  if redis.call('HINCRBY', COUNTS, cell, -1) <= 0 then redis.call('HDEL', COUNTS, cell) end
  for _, index in ipairs(INDEXES) do redis.call('ZREM', index, rider) end
end

local function forget(rider)
  unindex(rider)
  redis.call('HDEL', LATEST, rider)
  redis.call('ZREM', TIMES, rider)
end

-- A ping is these arguments, from the one at `first`: rider, JSON, time, when it lapses (0 if offline), its cells.
local function store(first)
  local rider, json, at, lapses = unpack(ARGV, first, first + 3)
  unindex(rider)
  redis.call('HSET', LATEST, rider, json)
  redis.call('ZADD', TIMES, at, rider)
  if lapses == '0' then return end
  redis.call('ZADD', UNTIL, lapses, rider)
  for i, index in ipairs(INDEXES) do redis.call('ZADD', index, ARGV[first + 3 + i], rider) end
  redis.call('HINCRBY', COUNTS, ARGV[first + 3 + COUNTED], 1)
end

local function time_of(rider)
  return tonumber(redis.call('ZSCORE', TIMES, rider) or -1)
end

-- Each entry is delivered to the consumer group as it is added, so the unsaved entries are its pending ones. Nil with no group.
local function unsaved()
  local pending = redis.pcall('XPENDING', STREAM, GROUP)
  if pending.err and not pending.err:find('NOGROUP') then error(pending) end
  return pending[1]
end
