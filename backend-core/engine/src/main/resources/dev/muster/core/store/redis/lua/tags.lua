-- The index of a lane's riders by their tags. It comes before lane.lua or search-lane.lua.
-- KEYS: those of that script, of which the last three are these
-- TAGS holds each rider's version and then their set of tags, written `,cold,van,`. Free riders who have the same set are a
-- group, which is a range of GROUPS: `set TAB rider`. SETS has `tag set` for each tag of each group, scored by the tag's hash.
local TAGS, GROUPS, SETS = unpack(KEYS, #KEYS - 2)

local function tag_score(tag)
  return tonumber(redis.sha1hex(tag):sub(1, 12), 16)
end

local function members(set, most)
  return redis.call('ZRANGE', GROUPS, '[' .. set .. '\t', '(' .. set .. '\n', 'BYLEX', 'LIMIT', 0, most)
end

-- `wanted` is a list of tags, each between commas.
local function has_all(set, wanted)
  for _, tag in ipairs(wanted) do
    if not (set and set:find(tag, 1, true)) then return false end
  end
  return true
end

local function wanted_in(set)
  local wanted = {}
  for tag in set:gmatch('[^,]+') do wanted[#wanted + 1] = ',' .. tag .. ',' end
  return wanted
end

local function set_of(rider)
  return (redis.call('HGET', TAGS, rider) or ''):match(',.+')
end

local function group(rider)
  local set = set_of(rider)
  if not set or redis.call('ZADD', GROUPS, 0, set .. '\t' .. rider) == 0 or members(set, 2)[2] then return end
  for _, tag in ipairs(wanted_in(set)) do redis.call('ZADD', SETS, tag_score(tag), tag .. ' ' .. set) end
end

local function ungroup(rider)
  local set = set_of(rider)
  if not set or redis.call('ZREM', GROUPS, set .. '\t' .. rider) == 0 or members(set, 1)[1] then return end
  for _, tag in ipairs(wanted_in(set)) do redis.call('ZREM', SETS, tag .. ' ' .. set) end
end
