-- Returns the indexes in KEYS of the keys that are not Muster's.
local found = {}
for index, is_foreign in ipairs(foreign_keys()) do
  if is_foreign then found[#found + 1] = index end
end
return found
