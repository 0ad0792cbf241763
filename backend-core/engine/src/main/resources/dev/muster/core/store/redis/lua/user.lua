-- The prelude of every script on one user. Whatever costs a command is a function, and is read at most once.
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

local devices
local function listed()
  devices = devices or redis.call('SMEMBERS', DEVICES)
  return devices
end

-- A script may touch only the keys that it declares. If the user has other devices, it returns this, and the caller runs it again.
local function undeclared()
  for _, device in ipairs(listed()) do
    if not lease_key[device] then return {'undeclared', devices} end
  end
end

local micros
local function now_micros()
  if not micros then
    local time = redis.call('TIME')
    micros = time[1] * 1000000 + time[2]
  end
  return micros
end

local function now() return math.floor(now_micros() / 1000) end

-- Lua's own conversion keeps only 14 digits, and a revision has 16.
local function digits(number) return string.format('%.0f', number) end

-- The field that marks a revision's event as unsent. Its name holds the revision, so a plain HDEL clears only that one.
local function unsent_field(revision) return 'unsent:' .. (revision or '') end
local function is_unsent(revision) return redis.call('HEXISTS', ACCOUNT, unsent_field(revision)) end

-- Whether the user has been erased. The fence keeps only a salted hash of the id.
local function is_fenced()
  local salt = redis.call('HGET', FENCES, 'salt')
  return salt and redis.call('HEXISTS', FENCES, redis.sha1hex(salt .. ARGV[1])) == 1
end

-- Each device's lease as far as it is known: false if it has none. A script that writes one keeps this up to date.
local leases = {}
local function state_of(device)
  if leases[device] == nil then leases[device] = redis.call('GET', lease_key[device]) end
  return not leases[device] and 'offline' or leases[device] == 'away' and 'away' or 'online'
end

-- The state that the listed devices add up to.
local function leased_state()
  local state = 'offline'
  for _, device in ipairs(listed()) do
    local its = state_of(device)
    if its == 'online' then return its elseif its == 'away' then state = its end
  end
  return state
end
