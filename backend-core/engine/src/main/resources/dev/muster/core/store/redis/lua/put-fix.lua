-- Stores a position if its owner is sharing and holds a lease.
local latitude, longitude, at, life = unpack(args)

local on_until, rules_version, history = unpack(redis.call('HMGET', SHARING, 'on_until', 'rules_version', 'history'))
if not on_until then return {'NO_RULES'} end
local sharing_left = tonumber(on_until) - now
if sharing_left <= 0 then return {'NOT_SHARING'} end
if leased_state() == 'offline' then return {'OFFLINE'} end
local before = fix()
if before[3] and tonumber(before[3]) > tonumber(at) then return {'OLDER'} end

local version = next_version()
redis.call('HSET', POSITION,
  'latitude', latitude, 'longitude', longitude, 'at', at, 'version', version, 'rules_version', rules_version)
redis.call('PEXPIRE', POSITION, digits(math.min(tonumber(life), sharing_left)))
return {'stored', moved(version, before), history == 'true' and 1 or 0}
