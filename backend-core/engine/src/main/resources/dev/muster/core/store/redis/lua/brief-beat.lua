-- A beat in a large fleet. It returns only the members that are late, and who has joined or gone since the caller's version.
-- About twice a second, whichever beat comes first calls the roll: it compares the members with those of the last call. So
-- it also finds what other scripts and older versions have written.
-- KEYS, after the registry's: the roll (due, version, late, drains, names), its log (newest first)
local ROLL, LOG = KEYS[6], KEYS[7]
local node, fleet_lease, presence_lease, capabilities, known = unpack(ARGV)
local LOG_KEPT, ROLL_KEPT_MS = 1024, 60000

local is_new = redis.call('HSET', MEMBERS, node, table.concat({now, fleet_lease, presence_lease, 0}, ' '))
if is_new == 1 then redis.call('HSET', CAPABILITIES, node, capabilities) end
local due, version, late, drains = unpack(redis.call('HMGET', ROLL, 'due', 'version', 'late', 'drains'))

-- A version is a count and a time, so that those of a history that was rolled back match none of the new one.
local function number_of(its_version) return tonumber(string.match(its_version or '', '^%d+')) or 0 end

local function record(change)
    version = (number_of(version) + 1) .. '-' .. now
    redis.call('LPUSH', LOG, version .. '\t' .. change)
end

local function call_roll()
    local before, names, overdue, wait = {}, {}, {}, 500000
    for name in string.gmatch(redis.call('HGET', ROLL, 'names') or '', '[^\t]+') do before[name] = true end
    if not version then redis.call('DEL', LOG) end
    local members = redis.call('HGETALL', MEMBERS)
    for i = 1, #members, 2 do
        local name, member = members[i], members[i + 1]
        local last_beat, its_fleet_lease, its_presence_lease, left = string.match(member, '(%d+) (%d+) (%d+) (%d)')
        -- As Member.suspectAfter. Silent for half of that, a member is found by the call that is a quarter later at most.
        local suspect_after = math.min(its_fleet_lease * 1000, its_presence_lease * 1000 / 3)
        wait = math.min(wait, suspect_after / 4)
        if left == '1' or now - last_beat > suspect_after / 2 then overdue[#overdue + 1] = name end
        if not before[name] then record(name .. '\t' .. member .. '\t' .. (redis.call('HGET', CAPABILITIES, name) or '')) end
        names[#names + 1], before[name] = name, nil
    end
    for name in pairs(before) do record(name) end
    late, drains = table.concat(overdue, '\t'), '\t' .. table.concat(redis.call('SMEMBERS', DRAINS), '\t') .. '\t'
    redis.call('HSET', ROLL, 'due', string.format('%.0f', now + wait), 'version', version,
        'late', late, 'drains', drains, 'names', table.concat(names, '\t'))
    redis.call('LTRIM', LOG, 0, LOG_KEPT - 1)
    redis.call('PEXPIRE', ROLL, ROLL_KEPT_MS)
    redis.call('PEXPIRE', LOG, ROLL_KEPT_MS)
end

-- Nil if one of them has been forgotten since the roll was called.
local function late_members()
    local names, found = {}, {}
    for name in string.gmatch(late, '[^\t]+') do names[#names + 1] = name end
    for first = 1, #names, 1000 do
        local members = redis.call('HMGET', MEMBERS, unpack(names, first, math.min(first + 999, #names)))
        for i, member in ipairs(members) do
            if not member then return nil end
            found[#found + 1] = names[first + i - 1]
            found[#found + 1] = member
        end
    end
    return found
end

-- Nil if the log does not reach back to the caller's version.
local function changes()
    if known == version then return {} end
    local behind = number_of(version) - number_of(known)
    local log = behind > 0 and behind < LOG_KEPT and redis.call('LRANGE', LOG, 0, behind) or {}
    if #log ~= behind + 1 or behind <= 0 or string.match(table.remove(log), '^[^\t]+') ~= known then return nil end
    return log
end

local is_stale = is_new == 1 or not due or tonumber(now) >= tonumber(due) or tonumber(due) - now > 500000
local overdue = not is_stale and late_members()
local called = not overdue
if called then
    call_roll()
    overdue = late_members()
end
local since = changes()
-- The whole list must be that of its version, or a node that came and went between two calls would stay on it.
if not since and not called then call_roll() end
return {
    since and {now, overdue, since} or member_list(), 1 - is_new,
    string.find(drains, '\t' .. node .. '\t', 1, true) and 1 or 0, version, since and 1 or 0}
