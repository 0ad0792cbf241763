-- Closes or reopens the fence of an erased user. By the time that the key runs out, every node knows of it.
-- KEYS: the fences of the user's slot
-- ARGV: salt, digest, whether it is closed
local salt, digest, closed = unpack(ARGV)
if closed == 'true' then
  redis.call('HSET', KEYS[1], 'salt', salt, digest, 1)
  redis.call('EXPIRE', KEYS[1], 86400)
else
  redis.call('HDEL', KEYS[1], digest)
end
return {}
