-- How a stage says that the rules must stay interpreted.
local M = {}

local Refusal = {}

---@param place string? Such as "game.lua:12".
---@param reason string
---@return string
function M.word(place, reason)
  return place and place .. ": " .. reason or reason
end

---@param place string?
---@param reason string
function M.raise(place, reason)
  error(setmetatable({ why = M.word(place, reason) }, Refusal))
end

---@param raised any
---@return string? why Nil for any other error.
function M.why(raised)
  return getmetatable(raised) == Refusal and raised.why or nil
end

return M
