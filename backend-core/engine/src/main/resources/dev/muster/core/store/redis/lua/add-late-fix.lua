-- Keeps a late fix until the durable store is back.
-- ARGV: the entry, how many may wait
return {append(LATE, ARGV[1], ARGV[2]) and 1 or 0}
