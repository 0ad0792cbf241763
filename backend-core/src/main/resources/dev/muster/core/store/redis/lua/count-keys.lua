-- Counts a user's keys.
local found = 0
for _, key in ipairs(KEYS) do
  if key ~= FENCES then found = found + redis.call('EXISTS', key) end
end
return {found}
