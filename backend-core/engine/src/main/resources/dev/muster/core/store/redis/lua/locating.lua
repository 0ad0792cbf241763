-- The second prelude, after user.lua, of every script on a position.
local function fix()
  local fields = redis.call('HMGET', POSITION, 'latitude', 'longitude', 'at', 'version', 'rules_version')
  fields[6] = redis.call('PTTL', POSITION)
  return fields
end

-- The caller gives the last version if the rules that held it may just have expired.
local function next_version(last)
  local version = digits(math.max((tonumber(last or redis.call('HGET', SHARING, 'version')) or 0) + 1, now_micros))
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
  local nodes = {}
  for _, device in ipairs(listed) do
    nodes[#nodes + 1] = redis.call('HGET', ACCOUNT, 'holder:' .. device) or nil
  end
  return nodes
end

local function moved(version, before) return {version, before, fix(), holders()} end
