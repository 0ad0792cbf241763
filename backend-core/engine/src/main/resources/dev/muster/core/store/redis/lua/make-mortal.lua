-- Gives a lease that has no time to live one. Zero deletes it.
-- KEYS: lease, route
-- ARGV: milliseconds
if redis.call('PTTL', KEYS[1]) == -1 then
  redis.call('PEXPIRE', KEYS[1], ARGV[1])
  redis.call('PEXPIRE', KEYS[2], ARGV[1])
end
return {}
