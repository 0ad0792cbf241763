-- Settles an account, with every declared device taken into account. It never deletes a lease.
local cause, heard_at, heard_device = unpack(args)

for _, device in ipairs(declared) do
  if state_of(device) ~= 'offline' then
    list(device)
  else
    redis.call('DEL', route_key[device])
  end
end
local settled = settle_unless_fenced(cause, heard_at, heard_device)
-- A repair must find a mark that another process made.
if not MARKS and settled[1][1] then settled[4] = is_unsent(settled[1][2]) end
return settled
