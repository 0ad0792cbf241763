-- Puts back rules that the store has lost, unless newer ones have arrived. It deletes a position that was stored under older rules.
local rules, on_until, keep_until, history, version = unpack(args)
if is_fenced() or (tonumber(redis.call('HGET', SHARING, 'rules_version')) or 0) >= tonumber(version) then return {} end

local before = fix()
store_rules(rules, on_until, keep_until, history, version)
if not before[1] then return {} end
redis.call('DEL', POSITION)
return moved(next_version(version), before)
