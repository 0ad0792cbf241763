-- Reads the route of each device that has one.
local routes = {}
for _, device in ipairs(listed()) do routes[#routes + 1] = redis.call('GET', route_key[device]) or nil end
return {routes}
