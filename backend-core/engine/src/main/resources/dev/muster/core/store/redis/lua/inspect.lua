-- Reads everything about an account, and changes nothing. A sweep runs it for every account, so it makes few calls.
local is_listed, names = {}, {'state', 'revision', 'last_seen', 'last_seen_device', 'unsaved', 'active_at', 'active_device'}
for _, device in ipairs(listed()) do is_listed[device] = 1 end
for i, device in ipairs(declared) do
  names[5 + 3 * i], names[6 + 3 * i], names[7 + 3 * i] = 'holder:' .. device, 'sessions:' .. device, 'rooms:' .. device
end
local fields = redis.call('HMGET', ACCOUNT, unpack(names))

local found = {}
for i, device in ipairs(declared) do
  local state, route = state_of(device), redis.call('GET', route_key[device])
  if is_listed[device] or state ~= 'offline' or route then
    found[#found + 1] = {
      device, is_listed[device] or 0, state, redis.call('PTTL', lease_key[device]), route, unpack(fields, 5 + 3 * i, 7 + 3 * i)}
  end
end
return {
  now(), {unpack(fields, 1, 5)}, {fields[6], fields[7]}, found,
  redis.call('SMEMBERS', WATCHERS), redis.call('LRANGE', EVENTS, 0, -1), is_unsent(fields[2])}
