-- Moves a lease between online and away, if this connection holds it. Otherwise it returns nothing.
local device, route, state, lease, heard_at = unpack(args)

local is_listed = false
for _, other in ipairs(listed) do is_listed = is_listed or other == device end
if not is_listed or is_fenced() or redis.call('GET', route_key[device]) ~= route then return {} end

local before = redis.call('SET', lease_key[device], state, 'PX', lease, 'XX', 'GET')
if not before then return {} end
redis.call('PEXPIRE', route_key[device], lease)
if before ~= state then log(device, 'changed', state) end
return {settle('expired', heard_at, device)}
