-- Moves a lease between online and away, if this connection holds it. Otherwise it returns nothing.
-- It needs no fence: it creates no key that an erasure, which deletes the route too, would leave behind.
local device, route, state, lease, heard_at = unpack(args)

local keys = {route_key[device]}
for i, other in ipairs(listed()) do keys[i + 1] = lease_key[other] end
local values = redis.call('MGET', unpack(keys))
for i, other in ipairs(listed()) do leases[other] = values[i + 1] end
if values[1] ~= route or not leases[device] then return {} end

redis.call('SET', lease_key[device], state, 'PX', lease)
redis.call('PEXPIRE', route_key[device], lease)
if leases[device] ~= state then log(device, 'changed', state) end
leases[device] = state
return {settle('expired', heard_at, device)}
