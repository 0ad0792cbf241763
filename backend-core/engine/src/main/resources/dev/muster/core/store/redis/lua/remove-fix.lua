-- Deletes the position of a user who holds no lease.
local before = fix()
if not before[1] or leased_state() ~= 'offline' then return {} end
redis.call('DEL', POSITION)
return moved(next_version(), before)
