-- Puts back the rules that an emptied store has lost, unless newer ones have arrived.
if redis.call('EXISTS', SHARING) == 0 then store_rules(unpack(args)) end
return {}
