-- Gives a device's lease to a connection, unless a newer one holds it.
local device, route, state, lease, heard_at, cause, max_devices, session = unpack(args)

if is_fenced() then return {'fenced'} end

local function connection(text) return tonumber(string.match(text, '@%-?%d+/(%d+)$')) or 0 end

-- Byte by byte, because Lua's own comparison of text follows the server's locale.
local function sorts_later(one, other)
  for i = 1, math.max(#one, #other) do
    local difference = (one:byte(i) or 0) - (other:byte(i) or 0)
    if difference ~= 0 then return difference > 0 end
  end
  return false
end

local before = redis.call('GET', route_key[device])
if before then
  local lead = connection(before) - connection(route)
  if lead > 0 or (lead == 0 and sorts_later(before, route)) then return {'outranked'} end
end

local others = 0
for _, other in ipairs(listed()) do
  if other ~= device and state_of(other) ~= 'offline' then others = others + 1 end
end
if others >= tonumber(max_devices) then return {'too-many'} end

-- A flap: back within a minute of going offline without a goodbye.
local was, revision = unpack(account())
local flapped = was == 'offline' and now_micros() - (tonumber(revision) or 0) < 60000000
  and not string.match(redis.call('LINDEX', EVENTS, 0) or '', '^%d+ closed ')

if list(device) or before ~= route or state_of(device) ~= state or cause == 'drained' then
  log(device, cause, state)
end
redis.call('SET', lease_key[device], state, 'PX', lease)
redis.call('SET', route_key[device], route, 'PX', lease)
leases[device] = state
write('holder:' .. device, string.match(route, '^(.*)/'))

-- The session whose place this one takes is kept too, since a reaper may yet have to record it.
if session ~= '' then
  local latest = string.match(redis.call('HGET', ACCOUNT, 'sessions:' .. device) or '', '^[^\n]*')
  if latest ~= session then write('sessions:' .. device, session .. '\n' .. latest) end
end
return {'held', settle('expired', heard_at, device), before ~= route and before, flapped and 1 or 0}
