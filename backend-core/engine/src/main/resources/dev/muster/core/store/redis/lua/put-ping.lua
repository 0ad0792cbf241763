-- Stores, indexes and queues a ping, unless the rider's latest ping has changed since the caller read it.
-- ARGV: the time of the ping that it read (-1 for none), how many unsaved entries the stream may hold, the ping, its crossings if any
if time_of(ARGV[3]) ~= tonumber(ARGV[1]) then return {'OVERTAKEN'} end
local waiting = unsaved()
if not waiting then
  redis.call('XGROUP', 'CREATE', STREAM, GROUP, '0', 'MKSTREAM')
elseif waiting >= tonumber(ARGV[2]) then
  return {'QUEUE_FULL'}
end
redis.call('XADD', STREAM, '*', 'rider', ARGV[3], 'ping', ARGV[4])
redis.call('XREADGROUP', 'GROUP', GROUP, 'nodes', 'STREAMS', STREAM, '>')
store(3)
local crossings = ARGV[3 + PING_FIELDS]
if crossings and not append(CROSSINGS, crossings, ARGV[2]) then return {'STORED_WITHOUT_CROSSINGS'} end
return {'STORED'}
