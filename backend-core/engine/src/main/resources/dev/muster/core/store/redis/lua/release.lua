-- Ends a connection's lease. A lease that a newer connection has taken is left alone.
local device, route, heard_at, cause, assume_online = unpack(args)

local holder = redis.call('GET', route_key[device])
if holder and holder ~= route then
  heard_at = nil
else
  unlist(device, cause)
end
return settle_unless_fenced('expired', heard_at, device, assume_online == 'true')
