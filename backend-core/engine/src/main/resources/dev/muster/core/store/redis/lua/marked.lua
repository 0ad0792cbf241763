-- Before settling.lua: each new revision is marked as unsent.
local MARKS = true
