-- Reads all the evidence about an account, and changes none of it.
local devices = {}
for _, device in ipairs(declared) do
  local is_listed = redis.call('SISMEMBER', DEVICES, device)
  if is_listed + redis.call('EXISTS', lease_key[device], route_key[device]) > 0 then
    devices[#devices + 1] = {
      device, is_listed, state_of(device), redis.call('PTTL', lease_key[device]),
      redis.call('GET', route_key[device]), redis.call('HGET', ACCOUNT, 'holder:' .. device)}
  end
end
return {
  now, account(), redis.call('HMGET', ACCOUNT, 'active_at', 'active_device'), devices,
  redis.call('SMEMBERS', WATCHERS), redis.call('LRANGE', EVENTS, 0, -1)}
