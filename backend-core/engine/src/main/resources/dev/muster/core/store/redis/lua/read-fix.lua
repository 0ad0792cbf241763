-- Reads a user's sharing rules and position.
return {redis.call('HMGET', SHARING, 'version', 'rules', 'rules_version'), fix(), holders()}
