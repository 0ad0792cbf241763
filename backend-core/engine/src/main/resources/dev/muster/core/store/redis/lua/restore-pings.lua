-- Puts back each saved ping that is newer than its rider's latest.
-- ARGV: the pings
for first = 1, #ARGV, PING_FIELDS do
  if time_of(ARGV[first]) < tonumber(ARGV[first + 2]) then store(first) end
end
return {}
