-- Reads the nearest online riders in some cells. The caller ranks them again, so this errs towards giving too many.
-- ARGV: which index, latitude, longitude, metres, how many riders, the time, the cells
if redis.call('EXISTS', WHOLE) == 0 then return {0} end
local index, latitude, longitude = INDEXES[tonumber(ARGV[1])], math.rad(ARGV[2]), math.rad(ARGV[3])
local horizon, limit, now = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local ROUNDING = 0.001

local function meters_to(json)
  local east, north = json:match('"coordinates":%[([^,]+),([^%]]+)')
  east, north = math.rad(east), math.rad(north)
  local half = math.sin((north - latitude) / 2) ^ 2 + math.cos(north) * math.cos(latitude) * math.sin((east - longitude) / 2) ^ 2
  return 2 * 6371008.8 * math.asin(math.sqrt(math.min(1, half)))
end

local near = {}
for i = 7, #ARGV do
  for _, rider in ipairs(redis.call('ZRANGE', index, ARGV[i], ARGV[i], 'BYSCORE')) do
    local json = redis.call('HGET', LATEST, rider)
    local meters = meters_to(json)
    if meters <= horizon + ROUNDING then near[#near + 1] = {meters, rider, json} end
  end
end
table.sort(near, function(one, other) return one[1] < other[1] end)

local found = {}
for _, candidate in ipairs(near) do
  if candidate[1] > horizon + ROUNDING then break end
  if tonumber(redis.call('ZSCORE', UNTIL, candidate[2])) > now then
    found[#found + 1] = candidate[3]
    if #found == limit then horizon = candidate[1] end
  end
end
return {1, found}
