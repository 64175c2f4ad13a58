-- Tells a message that was written for the user from one that Lua raised inside the library.
local M = {}

local RAW = {
  "%[moonlab%]/[%w_/]+%.lua:%d+:",
  "attempt to %a+",
  "bad argument #",
  "has no integer representation",
  "stack overflow",
  "'for' %a+",
  "table index is",
  "invalid value %(",
  "too many results",
  "assertion failed",
  "^not enough memory",
  "%.lua:%d+: not enough memory",
}

-- The part of the message that gives it away, or nil. Words quoted from `input` do not count.
function M.raw(message, input)
  for _, pattern in ipairs(RAW) do
    local found = message:match(pattern)
    if found and not (input or ""):find(found, 1, true) then
      return found
    end
  end
  return nil
end

return M
