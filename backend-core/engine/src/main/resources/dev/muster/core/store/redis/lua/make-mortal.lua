-- Sets an expiry on a lease that has none. Zero deletes the lease.
-- KEYS: lease, route
-- ARGV: milliseconds
if redis.call('PTTL', KEYS[1]) == -1 then
  redis.call('PEXPIRE', KEYS[1], ARGV[1])
  redis.call('PEXPIRE', KEYS[2], ARGV[1])
end
return {}
