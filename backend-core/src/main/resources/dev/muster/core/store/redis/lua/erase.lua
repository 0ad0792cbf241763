-- Deletes a user's keys.
for _, key in ipairs(KEYS) do
  if key ~= FENCES then redis.call('DEL', key) end
end
return {}
