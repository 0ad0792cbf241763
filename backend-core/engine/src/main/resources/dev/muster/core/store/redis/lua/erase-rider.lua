-- Deletes a rider's state, and their entries of the queues.
-- ARGV: the rider, the entries' ids
forget(ARGV[1])
forget_drops(ARGV[1])
redis.call('HDEL', TAGS, ARGV[1])
for _, queue in ipairs({CROSSINGS, LATE}) do
  for _, entry in ipairs(entries_of(queue, ARGV[1])) do redis.call('ZREM', queue, entry) end
end
for i = 2, #ARGV do
  redis.call('XACK', STREAM, GROUP, ARGV[i])
  redis.call('XDEL', STREAM, ARGV[i])
end
return {}
