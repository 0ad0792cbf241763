-- Stores each set of tags whose version is higher than its rider's, and moves a free rider to its group.
-- ARGV: for each, the rider, the version, the set
for first = 1, #ARGV, 3 do
  local rider, version, set = unpack(ARGV, first, first + 2)
  if tonumber((redis.call('HGET', TAGS, rider) or '-1'):match('^[^,]+')) < tonumber(version) then
    ungroup(rider)
    redis.call('HSET', TAGS, rider, version .. set)
    if tonumber(redis.call('ZSCORE', INDEXES[1], rider) or 0) > 0 then group(rider) end
  end
end
return {}
