-- Reads the nearest online riders in some cells. The caller ranks them again, so this errs towards giving too many.
-- A search runs it on every lane, so it does without lane.lua, and makes few calls.
-- KEYS: the mark that the lane is whole, the latest pings, when each online rider lapses, the index of the cells' resolution
-- ARGV: latitude, longitude, metres, how many riders, the time, the cells
local WHOLE, LATEST, UNTIL, INDEX = unpack(KEYS)
if redis.call('EXISTS', WHOLE) == 0 then return {0} end
local latitude, longitude = math.rad(ARGV[1]), math.rad(ARGV[2])
local horizon, limit, now = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local ROUNDING, READ_AT_ONCE = 0.001, 1000

local riders = {}
for i = 6, #ARGV do
  for _, rider in ipairs(redis.call('ZRANGE', INDEX, ARGV[i], ARGV[i], 'BYSCORE')) do riders[#riders + 1] = rider end
end

local function meters_to(json)
  local _, before = json:find('"coordinates":[', 1, true)
  local east, north = json:match('^([^,]+),([^%]]+)', before + 1)
  east, north = math.rad(east), math.rad(north)
  local half = math.sin((north - latitude) / 2) ^ 2 + math.cos(north) * math.cos(latitude) * math.sin((east - longitude) / 2) ^ 2
  return 2 * 6371008.8 * math.asin(math.sqrt(math.min(1, half)))
end

local near = {}
for first = 1, #riders, READ_AT_ONCE do
  for i, json in ipairs(redis.call('HMGET', LATEST, unpack(riders, first, math.min(first + READ_AT_ONCE - 1, #riders)))) do
    local meters = meters_to(json)
    if meters <= horizon + ROUNDING then near[#near + 1] = {meters, riders[first + i - 1], json} end
  end
end
if #near > limit then table.sort(near, function(one, other) return one[1] < other[1] end) end

local found = {}
for _, candidate in ipairs(near) do
  if #found >= limit and candidate[1] > horizon + ROUNDING then break end
  if tonumber(redis.call('ZSCORE', UNTIL, candidate[2])) > now then
    found[#found + 1] = candidate[3]
    if #found == limit then horizon = candidate[1] end
  end
end
return {1, found}
