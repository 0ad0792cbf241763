-- What the scripts on one parent cell's counts share. A field is a node, and its value is "until counts".
-- KEYS: heat
local HEAT = KEYS[1]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- Calls visit(node, counts, expired) for every field.
local function each_node(visit)
  local fields = redis.call('HGETALL', HEAT)
  for i = 1, #fields, 2 do
    local space = string.find(fields[i + 1], ' ', 1, true)
    visit(fields[i], string.sub(fields[i + 1], space + 1), tonumber(string.sub(fields[i + 1], 1, space - 1)) <= now)
  end
end
