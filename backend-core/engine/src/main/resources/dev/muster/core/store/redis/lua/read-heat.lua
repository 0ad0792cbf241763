-- Returns {node, counts} for each node whose counts have not expired.
local current = {}
each_node(function(node, counts, expired)
  if not expired then current[#current + 1] = {node, counts} end
end)
return current
