-- Notes the last sign of life of a connection that held a lease, ahead of the settle that ends it.
local device, connection, heard_at = unpack(args)
if is_fenced() then return {} end

local state, revision, last_seen = unpack(redis.call('HMGET', ACCOUNT, 'state', 'revision', 'last_seen'))

-- Offline since before the connection began: the store has lost it, so the stored state is not the last one.
if state == 'offline' and (tonumber(revision) or 0) < tonumber(connection) and (tonumber(last_seen) or 0) < tonumber(heard_at) then
  redis.call('HDEL', ACCOUNT, 'state', 'last_seen', 'last_seen_device', 'unsaved')
  state = nil
end

note(heard_at, device)
if not state then redis.call('PEXPIRE', ACCOUNT, DAY) end
return {}
