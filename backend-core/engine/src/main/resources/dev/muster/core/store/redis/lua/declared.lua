-- A prelude, after user.lua, of every script that touches the keys of all the user's devices.
if undeclared() then return undeclared() end
