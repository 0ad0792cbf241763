-- Adds to a rider's dropped reports, which are one to a line, newest first.
-- ARGV: the rider, the time, how many to keep, the new lines
local lines = {}
for line in (ARGV[4] .. '\n' .. (redis.call('HGET', DROPS, ARGV[1]) or '')):gmatch('[^\n]+') do
  if #lines < tonumber(ARGV[3]) then lines[#lines + 1] = line end
end
redis.call('HSET', DROPS, ARGV[1], table.concat(lines, '\n'))
redis.call('ZADD', DROP_TIMES, ARGV[2], ARGV[1])
return {}
