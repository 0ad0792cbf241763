-- Settles an account, with every declared device taken into account. It never deletes a lease.
local cause, heard_at, heard_device = unpack(args)

for _, device in ipairs(declared) do
  if redis.call('EXISTS', lease_key[device]) == 1 then
    redis.call('SADD', DEVICES, device)
  else
    redis.call('DEL', route_key[device])
  end
end
return settle(cause, heard_at, heard_device)
