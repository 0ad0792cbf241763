-- Tells a user's keys from another program's that have the same names. KEYS are as user.lua has them.
-- It asks for no TYPE, which operators' ACLs do not allow: a read of the wrong type fails, and that is the answer.
local MAX_DEVICES = 1000

local function all(items, test)
  for _, item in ipairs(items) do
    if not test(item) then return false end
  end
  return true
end

local function is_number(text) return string.match(text, '^%-?%d+$') ~= nil end
local function is_anything() return true end
local function is_leased(state) return state == 'online' or state == 'away' end
local function is_state(state) return is_leased(state) or state == 'offline' end

local ACCOUNT_FIELDS = {
  state = is_state, revision = is_number, last_seen = is_number, last_seen_device = is_anything,
  unsaved = is_number, active_at = is_number, active_device = is_anything}
local FIELD_PREFIXES = {holder = true, sessions = true, rooms = true, unsent = true}

-- A revision that is a time in microseconds is enough, so that a later version may add fields.
local function is_account(list)
  local fields = {}
  for i = 1, #list, 2 do fields[list[i]] = list[i + 1] end
  if is_state(fields.state) and (tonumber(fields.revision) or 0) > 1e15 then return true end
  for name, value in pairs(fields) do
    local test = ACCOUNT_FIELDS[name] or (FIELD_PREFIXES[string.match(name, '^(%l+):') or ''] and is_anything)
    if not test or not test(value) then return false end
  end
  -- A state is written with its revision, and before there is one the account holds only activity.
  return fields.revision or (not fields.state and not fields.last_seen)
end

local function is_device(id) return id ~= '' and #id <= 512 and not string.find(id, '[%z\1-\31]') end
local function is_event(line) return string.match(line, '^%d+ [%l-]+ %l+ .') ~= nil end
local function is_node(text) return string.match(text, '^[^@]+@%-?%d+$') ~= nil end

-- For each key: the command that reads it, and a test of the answer.
local SHAPES = {
  {{'HGETALL'}, is_account},
  {{'SMEMBERS'}, function(ids) return #ids <= MAX_DEVICES and all(ids, is_device) end},
  {{'LRANGE', 0, 9}, function(lines) return all(lines, is_event) end},
  {{'SMEMBERS'}, function(nodes) return all(nodes, is_node) end},
  {{'HGET', 'rules_version'}, function(version) return version end},
  {{'HGET', 'rules_version'}, function(version) return version end}}
local LEASE = {{'GET'}, is_leased}
local ROUTE = {{'GET'}, function(route) return string.match(route, '^[^@]+@%-?%d+/%d+$') end}

local function has_another_shape(index)
  if index == 7 or redis.call('EXISTS', KEYS[index]) == 0 then return false end
  local read, test = unpack(SHAPES[index] or (index % 2 == 0 and LEASE or ROUTE))
  local answer = redis.pcall(read[1], KEYS[index], unpack(read, 2))
  if type(answer) ~= 'table' or not answer.err then return not test(answer) end
  if string.sub(answer.err, 1, 9) ~= 'WRONGTYPE' then error(answer) end
  return true
end

-- For each index in KEYS, whether its key is not Muster's.
local function foreign_keys()
  local foreign, has_more_than_a_list = {}, false
  for index, key in ipairs(KEYS) do
    foreign[index] = has_another_shape(index)
    if not foreign[index] and (index == 1 or index > 7) then
      has_more_than_a_list = has_more_than_a_list or redis.call('EXISTS', key) == 1
    end
  end
  -- Any set of words looks like a list of devices, but Muster writes none without an account.
  foreign[2] = foreign[2] or (not has_more_than_a_list and redis.call('EXISTS', KEYS[2]) == 1)
  return foreign
end
