-- Keeps the names of a connection's rooms, a line each after its route, if it holds its device's lease.
local device, route, names = unpack(args)

if redis.call('GET', route_key[device]) ~= route or redis.call('HEXISTS', ACCOUNT, 'holder:' .. device) == 0 then return {} end
if names == '' then
  redis.call('HDEL', ACCOUNT, 'rooms:' .. device)
else
  redis.call('HSET', ACCOUNT, 'rooms:' .. device, route .. '\n' .. names)
end
return {}
