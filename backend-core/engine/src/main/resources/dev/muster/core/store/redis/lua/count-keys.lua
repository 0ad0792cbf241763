-- Counts a user's keys.
local found = 0
local foreign = foreign_keys()
for index, key in ipairs(KEYS) do
  if key ~= FENCES and not foreign[index] then found = found + redis.call('EXISTS', key) end
end
return {found}
