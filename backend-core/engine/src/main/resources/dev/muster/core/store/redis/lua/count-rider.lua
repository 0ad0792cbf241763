-- Counts what names a rider, apart from the stream.
-- ARGV: the rider
local count = #entries_of(CROSSINGS, ARGV[1]) + #entries_of(LATE, ARGV[1])
for _, hash in ipairs({LATEST, TAGS, DROPS}) do count = count + redis.call('HEXISTS', hash, ARGV[1]) end
return {count}
