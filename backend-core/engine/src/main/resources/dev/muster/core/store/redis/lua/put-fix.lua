-- Stores a position if its owner is sharing and holds a lease.
local latitude, longitude, at, life = unpack(args)

local on_until, rules_version, history, last = unpack(redis.call('HMGET', SHARING, 'on_until', 'rules_version', 'history', 'version'))
if not on_until then return {'NO_RULES'} end
local sharing_left = tonumber(on_until) - now()
if sharing_left <= 0 then return {'NOT_SHARING'} end
if leased_state() == 'offline' then return {'OFFLINE'} end
local before = fix()
if before[3] and tonumber(before[3]) > tonumber(at) then return {'OLDER'} end

local version, left = version_after(last), digits(math.min(tonumber(life), sharing_left))
redis.call('HSET', SHARING, 'version', version)
redis.call('HSET', POSITION,
  'latitude', latitude, 'longitude', longitude, 'at', at, 'version', version, 'rules_version', rules_version)
redis.call('PEXPIRE', POSITION, left)
return {'stored', {version, before, {latitude, longitude, at, version, rules_version, left}, holders()}, history == 'true' and 1 or 0}
