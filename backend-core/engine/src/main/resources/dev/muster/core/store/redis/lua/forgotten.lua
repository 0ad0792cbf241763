-- Reads the forgotten members, in the shape of the member list.
return {now, redis.call('HGETALL', FORGOTTEN), {}}
