-- A prelude, after user.lua, of every script on a position.
-- The last field is the time left, and is read only if it is wanted.
local function fix(with_time_left)
  local fields = redis.call('HMGET', POSITION, 'latitude', 'longitude', 'at', 'version', 'rules_version')
  fields[6] = with_time_left and fields[1] and redis.call('PTTL', POSITION) or 0
  return fields
end

local function version_after(last) return digits(math.max((tonumber(last) or 0) + 1, now_micros())) end

-- The caller gives the last version if the rules that held it may just have expired.
local function next_version(last)
  local version = version_after(last or redis.call('HGET', SHARING, 'version'))
  if redis.call('EXISTS', SHARING) == 1 then redis.call('HSET', SHARING, 'version', version) end
  return version
end

local function store_rules(rules, on_until, keep_until, history, version)
  redis.call('HSET', SHARING, 'rules', rules, 'on_until', on_until, 'history', history,
    'rules_version', version, 'version', version)
  redis.call('PEXPIREAT', SHARING, keep_until)
end

-- The nodes that hold the user's devices.
local function holders()
  local fields, nodes = {}, {}
  for i, device in ipairs(listed()) do fields[i] = 'holder:' .. device end
  for _, node in ipairs(#fields > 0 and redis.call('HMGET', ACCOUNT, unpack(fields)) or {}) do
    nodes[#nodes + 1] = node or nil
  end
  return nodes
end

local function moved(version, before) return {version, before, fix(true), holders()} end
