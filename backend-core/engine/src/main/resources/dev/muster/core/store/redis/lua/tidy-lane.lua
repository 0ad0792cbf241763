-- Takes lapsed riders out of the index. Once all is saved, it also drops old riders and entries. A summary follows.
-- ARGV: those of the summary, then the time before which nothing is kept
local AT_ONCE = 1000
for _, rider in ipairs(redis.call('ZRANGE', UNTIL, '-inf', ARGV[1], 'BYSCORE', 'LIMIT', 0, AT_ONCE)) do
  lapsed[#lapsed + 1] = redis.call('HGET', LATEST, rider) or nil
  unindex(rider)
  ungroup(rider)
end
for _, rider in ipairs(redis.call('ZRANGE', DROP_TIMES, '-inf', ARGV[3], 'BYSCORE', 'LIMIT', 0, AT_ONCE)) do forget_drops(rider) end
if (unsaved() or 0) == 0 then
  for _, rider in ipairs(redis.call('ZRANGE', TIMES, '-inf', ARGV[3], 'BYSCORE', 'LIMIT', 0, AT_ONCE)) do forget(rider) end
  redis.call('XTRIM', STREAM, 'MINID', ARGV[3])
end
