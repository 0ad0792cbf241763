-- The prelude of every script on one lane of riders.
-- KEYS: latest pings, their times, when each online rider lapses, counts by cell, the stream, the mark that the lane
-- is whole; an index for each resolution, finest first; unsent crossings, late fixes, dropped reports and their
-- times; the keys of tags.lua.
-- In an index, a free rider's score is their cell. A busy rider's is its negative, and one with no position has 0.
local LATEST, TIMES, UNTIL, COUNTS, STREAM, WHOLE = unpack(KEYS, 1, 6)
local INDEXES = {unpack(KEYS, 7, 10)}
local CROSSINGS, LATE, DROPS, DROP_TIMES = unpack(KEYS, 11, 14)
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

local function forget_drops(rider)
  redis.call('HDEL', DROPS, rider)
  redis.call('ZREM', DROP_TIMES, rider)
end

local function forget(rider)
  unindex(rider)
  ungroup(rider)
  redis.call('HDEL', LATEST, rider)
  redis.call('ZREM', TIMES, rider)
end

-- A ping is these arguments, from the one at `first`: rider, JSON, time, when it lapses (0 if offline), its cells.
local function store(first)
  local rider, json, at, lapses = unpack(ARGV, first, first + 3)
  unindex(rider)
  redis.call('HSET', LATEST, rider, json)
  redis.call('ZADD', TIMES, at, rider)
  if tonumber(ARGV[first + 4]) > 0 then group(rider) else ungroup(rider) end
  if lapses == '0' then return end
  redis.call('ZADD', UNTIL, lapses, rider)
  for i, index in ipairs(INDEXES) do redis.call('ZADD', index, ARGV[first + 3 + i], rider) end
  redis.call('HINCRBY', COUNTS, ARGV[first + 3 + COUNTED], 1)
end

-- CROSSINGS and LATE are queues of `rider TAB JSON`, scored in the order of arrival. False if the queue is full.
local function append(queue, entry, most)
  if redis.call('ZCOUNT', queue, '-inf', '+inf') >= tonumber(most) then return false end
  local last = redis.call('ZRANGE', queue, -1, -1, 'WITHSCORES')[2] or 0
  redis.call('ZADD', queue, 'NX', last + 1, entry)
  return true
end

local function entries_of(queue, rider)
  local found, start = {}, rider .. '\t'
  for _, entry in ipairs(redis.call('ZRANGE', queue, 0, -1)) do
    if entry:sub(1, #start) == start then found[#found + 1] = entry end
  end
  return found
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
