-- Reads the oldest unsaved entries. All nodes are one consumer, so a node that dies leaves nothing to claim.
-- ARGV: how many
local found = {}
if not unsaved() then return found end
for _, entry in ipairs(redis.call('XREADGROUP', 'GROUP', GROUP, 'nodes', 'COUNT', ARGV[1], 'STREAMS', STREAM, '0')[1][2]) do
  if entry[2] then
    found[#found + 1] = {entry[1], entry[2][4]}
  else
    redis.call('XACK', STREAM, GROUP, entry[1]) -- Somebody has deleted it by hand.
  end
end
return found
