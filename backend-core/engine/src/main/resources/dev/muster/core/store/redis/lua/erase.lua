-- Deletes a user's keys, and leaves another program's that have the same names.
local foreign = foreign_keys()
for index, key in ipairs(KEYS) do
  if key ~= FENCES and not foreign[index] then redis.call('DEL', key) end
end
return {}
