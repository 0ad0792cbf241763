-- Deletes the position of a user who holds no lease.
local before = fix()
if not before[1] then return {} end
if undeclared() then return undeclared() end
if leased_state() ~= 'offline' then return {} end
redis.call('DEL', POSITION)
return moved(next_version(), before)
