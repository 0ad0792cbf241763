-- Records that a listed node should drain.
if redis.call('HEXISTS', MEMBERS, ARGV[1]) == 1 then redis.call('SADD', DRAINS, ARGV[1]) end
return {}
