-- Acknowledges entries, and trims the stream. Entries are saved oldest first, so the unsaved ones are at its end.
-- ARGV: how many saved entries to keep, the entries' ids
if not unsaved() then return {} end
redis.call('XACK', STREAM, GROUP, unpack(ARGV, 2))
redis.call('XTRIM', STREAM, 'MAXLEN', unsaved() + ARGV[1])
return {}
