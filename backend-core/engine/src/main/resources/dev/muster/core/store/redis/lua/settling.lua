-- A prelude, after user.lua, of every script that may change an account.
local function log(device, cause, state)
  if redis.call('LPUSH', EVENTS, table.concat({digits(now()), cause, state, device}, ' ')) > 10 then
    redis.call('LTRIM', EVENTS, 0, 9)
  end
  redis.call('PEXPIRE', EVENTS, DAY)
end

local function place_of(device)
  for place, other in ipairs(listed()) do
    if other == device then return place end
  end
end

-- True if it was not listed.
local function list(device)
  if place_of(device) then return false end
  redis.call('SADD', DEVICES, device)
  table.insert(listed(), device)
  return true
end

local function unlist(device, cause)
  redis.call('DEL', lease_key[device], route_key[device])
  redis.call('HDEL', ACCOUNT, 'holder:' .. device, 'sessions:' .. device, 'rooms:' .. device)
  leases[device] = false
  if place_of(device) then
    redis.call('SREM', DEVICES, device)
    table.remove(listed(), place_of(device))
    log(device, cause, 'offline')
  end
end

local function is_later(at, than) return at and tonumber(at) > (tonumber(than) or 0) end

local function note(at, device)
  if is_later(at, redis.call('HGET', ACCOUNT, 'active_at')) then
    redis.call('HSET', ACCOUNT, 'active_at', at, 'active_device', device)
  end
end

local stored
local function account()
  stored = stored or redis.call('HMGET', ACCOUNT,
    'state', 'revision', 'last_seen', 'last_seen_device', 'unsaved', 'active_at', 'active_device')
  return stored
end

-- The account's fields that settle will write, all in one command.
local writes = {}
local function write(field, value)
  writes[#writes + 1] = field
  writes[#writes + 1] = value
end

-- Brings the account in line with its leases. Returns the account, whether it changed, the watching nodes, whether it is unsent.
local function settle(cause, heard_at, heard_device, assume_online)
  local lapsed = {}
  for _, device in ipairs(listed()) do
    if state_of(device) == 'offline' then lapsed[#lapsed + 1] = device end
  end
  table.sort(lapsed) -- A set has no order, and their events should have one.
  for _, device in ipairs(lapsed) do unlist(device, cause) end

  local state, fields = leased_state(), account()
  local before, revision, last_seen, _, unsaved, active_at, active_device = unpack(fields)
  local changed = state ~= (before or ((assume_online or active_at) and 'unknown' or 'offline'))

  if (before or changed) and is_later(heard_at, active_at) then
    active_at, active_device = heard_at, heard_device
    write('active_at', active_at)
    write('active_device', active_device)
  end
  if changed then
    fields = {state, digits(math.max((tonumber(revision) or 0) + 1, now_micros()))}
    write('state', state)
    write('revision', fields[2])
    if MARKS then write(unsent_field(fields[2]), 1) end
    if state == 'offline' then
      fields[3], fields[4], fields[5] = active_at or digits(now()), active_device or 'unknown', 1
      write('last_seen', fields[3])
      write('last_seen_device', fields[4])
      write('unsaved', 1)
    end
  end
  if #writes > 0 then redis.call('HSET', ACCOUNT, unpack(writes)) end
  -- Only an account that is offline, or has no state, is ever given a time to live.
  if changed and (before == 'offline' or not before) then redis.call('PERSIST', ACCOUNT) end
  if changed and state ~= 'offline' and (last_seen or unsaved) then
    redis.call('HDEL', ACCOUNT, 'last_seen', 'last_seen_device', 'unsaved', unsent_field(revision))
  elseif changed and MARKS and revision then
    redis.call('HDEL', ACCOUNT, unsent_field(revision))
  end
  local unsent = MARKS and (changed and 1 or is_unsent(revision)) or 0
  return {fields, changed and 1 or 0, redis.call('SMEMBERS', WATCHERS), unsent}
end

local function settle_unless_fenced(...)
  return is_fenced() and {{}, 0, {}, 0} or settle(...)
end
