-- Cuts the lease of a broken connection down to the grace period.
local device, route, grace, heard_at = unpack(args)

if redis.call('GET', route_key[device]) ~= route then return {0} end
redis.call('PEXPIRE', lease_key[device], grace, 'LT')
redis.call('PEXPIRE', route_key[device], grace, 'LT')
if redis.call('EXISTS', ACCOUNT) == 1 then note(heard_at, device) end
log(device, 'broken', state_of(device))
return {1}
