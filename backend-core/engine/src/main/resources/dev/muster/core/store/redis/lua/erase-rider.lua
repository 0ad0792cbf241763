-- Deletes a rider's state, and their entries of the stream.
-- ARGV: the rider, the entries' ids
forget(ARGV[1])
for i = 2, #ARGV do
  redis.call('XACK', STREAM, GROUP, ARGV[i])
  redis.call('XDEL', STREAM, ARGV[i])
end
return {}
