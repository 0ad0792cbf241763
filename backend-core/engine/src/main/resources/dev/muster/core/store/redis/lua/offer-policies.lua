-- Stores the cells' policies if their version is the highest yet.
-- KEYS: policies
-- ARGV: version, policies
if tonumber(ARGV[1]) > (tonumber(redis.call('HGET', KEYS[1], 'version')) or 0) then
  redis.call('HSET', KEYS[1], 'version', ARGV[1], 'policies', ARGV[2])
end
return {redis.call('HGET', KEYS[1], 'policies')}
