-- Lets an offline record expire, now that its last seen is in the durable store, unless its event is unsent.
local saved_revision = unpack(args)
if is_fenced() then return {'FENCED'} end

local state, revision, unsent = unpack(redis.call('HMGET', ACCOUNT, 'state', 'revision', unsent_field(saved_revision)))
if state ~= 'offline' or revision ~= saved_revision then return {'UNCHANGED'} end
if not unsent then redis.call('PEXPIRE', ACCOUNT, DAY) end
return {redis.call('HDEL', ACCOUNT, 'unsaved') == 1 and 'MARKED' or 'UNCHANGED'}
