-- Lets an offline record expire, now that its last seen is in the durable store.
-- KEYS: account
-- ARGV: the revision that was saved, how long to keep the record
local state, revision = unpack(redis.call('HMGET', KEYS[1], 'state', 'revision'))
if state == 'offline' and revision == ARGV[1] then
  redis.call('HDEL', KEYS[1], 'unsaved')
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
end
return {}
