-- Before settling.lua: nobody is sent events, so nothing is marked.
local MARKS = false
