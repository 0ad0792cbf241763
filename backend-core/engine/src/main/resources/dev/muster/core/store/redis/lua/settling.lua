-- The second prelude, after user.lua, of every script that may change an account.
local function log(device, cause, state)
  redis.call('LPUSH', EVENTS, table.concat({digits(now), cause, state, device}, ' '))
  redis.call('LTRIM', EVENTS, 0, 9)
  redis.call('PEXPIRE', EVENTS, DAY)
end

local function unlist(device, cause)
  redis.call('DEL', route_key[device])
  redis.call('HDEL', ACCOUNT, 'holder:' .. device, 'sessions:' .. device)
  if redis.call('SREM', DEVICES, device) == 1 then log(device, cause, 'offline') end
end

local function is_later(at, than) return at and tonumber(at) > (tonumber(than) or 0) end

local function note(at, device)
  if is_later(at, redis.call('HGET', ACCOUNT, 'active_at')) then
    redis.call('HSET', ACCOUNT, 'active_at', at, 'active_device', device)
  end
end

-- Brings the account in line with its leases. Returns the account, whether it changed, the watching nodes.
-- Every change of state runs it, so it reads each key once.
local function settle(cause, heard_at, heard_device, assume_online)
  if is_fenced() then return {{}, 0, {}} end
  local state = leased_state(function(lapsed) unlist(lapsed, cause) end)
  local fields = redis.call('HMGET', ACCOUNT,
    'state', 'revision', 'last_seen', 'last_seen_device', 'unsaved', 'active_at', 'active_device')
  local stored, revision, last_seen, _, unsaved, active_at, active_device = unpack(fields)
  local changed = state ~= (stored or ((assume_online or active_at) and 'unknown' or 'offline'))

  if (stored or changed) and is_later(heard_at, active_at) then
    active_at, active_device = heard_at, heard_device
    redis.call('HSET', ACCOUNT, 'active_at', active_at, 'active_device', active_device)
  end
  if changed then
    fields = {state, digits(math.max((tonumber(revision) or 0) + 1, now_micros))}
    redis.call('HSET', ACCOUNT, 'state', state, 'revision', fields[2])
    redis.call('PERSIST', ACCOUNT)
    if state == 'offline' then
      fields[3], fields[4], fields[5] = active_at or digits(now), active_device or 'unknown', 1
      redis.call('HSET', ACCOUNT, 'last_seen', fields[3], 'last_seen_device', fields[4], 'unsaved', 1)
    elseif last_seen or unsaved then
      redis.call('HDEL', ACCOUNT, 'last_seen', 'last_seen_device', 'unsaved')
    end
  end
  return {fields, changed and 1 or 0, redis.call('SMEMBERS', WATCHERS)}
end
