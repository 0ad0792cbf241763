-- Clears an offline revision's unsent mark, and lets the record expire if its last seen is saved.
local sent_revision = unpack(args)
if redis.call('HDEL', ACCOUNT, unsent_field(sent_revision)) == 0 then return {} end

local state, revision, unsaved = unpack(redis.call('HMGET', ACCOUNT, 'state', 'revision', 'unsaved'))
if state == 'offline' and revision == sent_revision and not unsaved then redis.call('PEXPIRE', ACCOUNT, DAY) end
return {}
