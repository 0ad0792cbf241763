-- Lets an offline record expire, now that its last seen is in the durable store. Returns false if the user has been erased.
local saved_revision = unpack(args)
if is_fenced() then return {0} end

local state, revision = unpack(redis.call('HMGET', ACCOUNT, 'state', 'revision'))
if state == 'offline' and revision == saved_revision then
  redis.call('HDEL', ACCOUNT, 'unsaved')
  redis.call('PEXPIRE', ACCOUNT, DAY)
end
return {1}
