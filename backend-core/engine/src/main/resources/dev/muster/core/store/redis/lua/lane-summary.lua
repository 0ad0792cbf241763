-- Reads whether the lane has been restored, its online riders, its unsaved entries, and the pings that will last longest.
-- ARGV: the time, how many pings
local later = '(' .. ARGV[1]
local riders = redis.call('ZRANGE', UNTIL, '+inf', later, 'BYSCORE', 'REV', 'LIMIT', 0, ARGV[2])
return {
  redis.call('EXISTS', WHOLE),
  redis.call('ZCOUNT', UNTIL, later, '+inf'),
  (unsaved() or 0) + redis.call('ZCOUNT', LATE, '-inf', '+inf'),
  #riders > 0 and redis.call('HMGET', LATEST, unpack(riders)) or {},
  lapsed,
}
