-- The prelude of every script on one user.
-- KEYS: account, device list, events, watchers, position, sharing, the slot's fences; then the lease and route of each declared device
-- ARGV: the user's id, how many devices are declared, their ids, then the step's own arguments
local ACCOUNT, DEVICES, EVENTS, WATCHERS, POSITION, SHARING, FENCES = unpack(KEYS, 1, 7)
local DAY = 86400000

local count = tonumber(ARGV[2])
local declared, lease_key, route_key = {}, {}, {}
for i = 1, count do
  local device = ARGV[2 + i]
  declared[i], lease_key[device], route_key[device] = device, KEYS[6 + 2 * i], KEYS[7 + 2 * i]
end
local args = {unpack(ARGV, count + 3)}

-- A script may touch only the keys that it declares. If the user has other devices, it returns them, and the caller runs it again.
local listed = redis.call('SMEMBERS', DEVICES)
for _, device in ipairs(listed) do
  if not lease_key[device] then return {'undeclared', listed} end
end

local time = redis.call('TIME')
local now_micros = time[1] * 1000000 + time[2]
local now = math.floor(now_micros / 1000)

-- Lua's own conversion keeps only 14 digits, and a revision has 16.
local function digits(number) return string.format('%.0f', number) end

-- Whether the user has been erased. The fence keeps only a salted hash of the id.
local fenced
local function is_fenced()
  if fenced == nil then
    local salt = redis.call('HGET', FENCES, 'salt')
    fenced = salt and redis.call('HEXISTS', FENCES, redis.sha1hex(salt .. ARGV[1])) == 1
  end
  return fenced
end

local function state_of(device)
  local value = redis.call('GET', lease_key[device])
  if not value then return 'offline' end
  return value == 'away' and 'away' or 'online'
end

-- The state that the listed devices add up to. Each that has no lease is handed to on_lapsed, if that is given.
local function leased_state(on_lapsed)
  local state, devices = 'offline', redis.call('SMEMBERS', DEVICES)
  if on_lapsed then table.sort(devices) end -- A set has no order, and their events should have one.
  for _, device in ipairs(devices) do
    local its = state_of(device)
    if its ~= 'offline' then
      if state ~= 'online' then state = its end
    elseif on_lapsed then
      on_lapsed(device)
    end
  end
  return state
end
