-- Follows user.lua in every step that may change an account.
local function log(device, cause, state)
  redis.call('LPUSH', EVENTS, table.concat({digits(now), cause, state, device}, ' '))
  redis.call('LTRIM', EVENTS, 0, 9)
  redis.call('PEXPIRE', EVENTS, DAY)
end

local function unlist(device, cause)
  redis.call('DEL', route_key[device])
  redis.call('HDEL', ACCOUNT, 'holder:' .. device)
  if redis.call('SREM', DEVICES, device) == 1 then log(device, cause, 'offline') end
end

local function note(at, device)
  if at and tonumber(at) > (tonumber(redis.call('HGET', ACCOUNT, 'active_at')) or 0) then
    redis.call('HSET', ACCOUNT, 'active_at', at, 'active_device', device)
  end
end

-- Brings the account in line with its leases. Answers: the account, whether it changed, the watching nodes.
local function settle(cause, heard_at, heard_device, assume_online)
  if is_fenced() then return {{}, 0, {}} end
  for _, device in ipairs(redis.call('SMEMBERS', DEVICES)) do
    if redis.call('EXISTS', lease_key[device]) == 0 then unlist(device, cause) end
  end
  local state = leased_state()
  local stored, revision, noted = unpack(redis.call('HMGET', ACCOUNT, 'state', 'revision', 'active_at'))
  local changed = state ~= (stored or ((assume_online or noted) and 'unknown' or 'offline'))
  if stored or changed then note(heard_at, heard_device) end
  if changed then
    revision = math.max((tonumber(revision) or 0) + 1, now_micros)
    redis.call('HSET', ACCOUNT, 'state', state, 'revision', digits(revision))
    redis.call('PERSIST', ACCOUNT)
    if state == 'offline' then
      local at, device = unpack(redis.call('HMGET', ACCOUNT, 'active_at', 'active_device'))
      redis.call('HSET', ACCOUNT, 'last_seen', at or digits(now), 'last_seen_device', device or 'unknown', 'unsaved', 1)
    else
      redis.call('HDEL', ACCOUNT, 'last_seen', 'last_seen_device', 'unsaved')
    end
  end
  return {account(), changed and 1 or 0, redis.call('SMEMBERS', WATCHERS)}
end
