-- Reads a user's sharing rules and position. Most users have no rules, and a position never outlives them.
local sharing = redis.call('HMGET', SHARING, 'version', 'rules', 'rules_version')
local position = sharing[1] and fix(true) or {}
return {sharing, position, position[1] and holders() or {}}
