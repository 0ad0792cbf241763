-- Reads the account, and the state that its leases add up to.
return {redis.call('HMGET', ACCOUNT, 'state', 'revision', 'last_seen', 'last_seen_device', 'unsaved'), leased_state()}
