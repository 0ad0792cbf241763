-- Reads the account, and the state that its leases add up to.
local fields = redis.call('HMGET', ACCOUNT, 'state', 'revision', 'last_seen', 'last_seen_device', 'unsaved')
return {fields, leased_state(), is_unsent(fields[2])}
