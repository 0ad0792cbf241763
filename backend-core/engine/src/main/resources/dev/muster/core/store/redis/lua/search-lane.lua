-- Reads the nearest online riders in some cells, or with no cells, in the groups that have some tags. The caller ranks them
-- again, so this errs towards giving too many. A search runs it on every lane, so it does without lane.lua, and makes few calls.
-- KEYS: the mark that the lane is whole, the latest pings, when each online rider lapses, the index of the cells' resolution,
-- and for a search by tags, the keys of tags.lua
-- ARGV: latitude, longitude, metres, how many riders, the time, the filter, the cells. A filter is empty, or has spaces between
-- the set of tags, the most riders to take from groups, and a box: west, south, east, north
local WHOLE, LATEST, UNTIL, INDEX = unpack(KEYS)
if redis.call('EXISTS', WHOLE) == 0 then return {0} end
local latitude, longitude = math.rad(ARGV[1]), math.rad(ARGV[2])
local horizon, limit, now = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local FIRST_CELL, ROUNDING, READ_AT_ONCE = 7, 0.001, 1000

local wanted, few, box = {}, 0, nil
if ARGV[6] ~= '' then
  local set, most, west, south, east, north = ARGV[6]:match('^([^ ]+) (%S+) (%S+) (%S+) (%S+) (%S+)$')
  wanted, few, box = wanted_in(set), tonumber(most), {tonumber(west), tonumber(south), tonumber(east), tonumber(north)}
end

local function read(hash, riders, first)
  return redis.call('HMGET', hash, unpack(riders, first, math.min(first + READ_AT_ONCE - 1, #riders)))
end

local function in_cells()
  local riders = {}
  for i = FIRST_CELL, #ARGV do
    for _, rider in ipairs(redis.call('ZRANGE', INDEX, ARGV[i], ARGV[i], 'BYSCORE')) do riders[#riders + 1] = rider end
  end
  if #wanted == 0 then return riders end
  local tagged = {}
  for first = 1, #riders, READ_AT_ONCE do
    for i, set in ipairs(read(TAGS, riders, first)) do
      if has_all(set, wanted) then tagged[#tagged + 1] = riders[first + i - 1] end
    end
  end
  return tagged
end

-- Goes through the sets of the wanted tag that is in the fewest. Nil if there are more than a few riders.
local function in_groups()
  local score, sets
  for _, tag in ipairs(wanted) do
    local count = redis.call('ZCOUNT', SETS, tag_score(tag), tag_score(tag))
    if not sets or count < sets then score, sets = tag_score(tag), count end
  end
  local riders = {}
  for first = 0, sets - 1, few + 1 do
    for _, entry in ipairs(redis.call('ZRANGE', SETS, score, score, 'BYSCORE', 'LIMIT', first, few + 1)) do
      if has_all(entry, wanted) then
        local set = entry:match(' (.+)')
        for _, member in ipairs(members(set, few + 1 - #riders)) do riders[#riders + 1] = member:sub(#set + 2) end
        if #riders > few then return nil end
      end
    end
  end
  return riders
end

-- Nil outside the box.
local function meters_to(json)
  local _, before = json:find('"coordinates":[', 1, true)
  local east, north = json:match('^([^,]+),([^%]]+)', before + 1)
  if box then
    east, north = tonumber(east), tonumber(north)
    if east < box[1] or north < box[2] or east > box[3] or north > box[4] then return nil end
  end
  east, north = math.rad(east), math.rad(north)
  local half = math.sin((north - latitude) / 2) ^ 2 + math.cos(north) * math.cos(latitude) * math.sin((east - longitude) / 2) ^ 2
  return 2 * 6371008.8 * math.asin(math.sqrt(math.min(1, half)))
end

local riders = (#ARGV < FIRST_CELL and in_groups or in_cells)()
if not riders then return {0} end

local near = {}
for first = 1, #riders, READ_AT_ONCE do
  for i, json in ipairs(read(LATEST, riders, first)) do
    local meters = json and meters_to(json)
    if meters and meters <= horizon + ROUNDING then near[#near + 1] = {meters, riders[first + i - 1], json} end
  end
end
if #near > limit then table.sort(near, function(one, other) return one[1] < other[1] end) end

local found = {}
for _, candidate in ipairs(near) do
  if #found >= limit and candidate[1] > horizon + ROUNDING then break end
  if tonumber(redis.call('ZSCORE', UNTIL, candidate[2]) or 0) > now then
    found[#found + 1] = candidate[3]
    if #found == limit then horizon = candidate[1] end
  end
end
return {1, found}
