-- Replaces one node's counts. Each field that is added clears the expired ones, so dead nodes' do not pile up.
-- ARGV: node, counts, milliseconds to keep them, milliseconds to keep the key
if redis.call('HSET', HEAT, ARGV[1], string.format('%.0f ', now + ARGV[3]) .. ARGV[2]) == 1 then
  each_node(function(node, _, expired)
    if expired then redis.call('HDEL', HEAT, node) end
  end)
end
redis.call('PEXPIRE', HEAT, ARGV[4])
return {}
