-- Settles an account, with every declared device taken into account. It never deletes a lease.
local cause, heard_at, heard_device = unpack(args)

for _, device in ipairs(declared) do
  if state_of(device) ~= 'offline' then
    list(device)
  else
    redis.call('DEL', route_key[device])
  end
end
return settle_unless_fenced(cause, heard_at, heard_device)
