-- It keeps a model, looks for a unit clause, and otherwise guesses the lowest symbol that is left.
local M = require("solution")

---@return "true"|"false"|"unit"|"open" state
---@return integer? literal
local function look(clauses, is_true)
  local unit, lowest
  for _, clause in ipairs(clauses) do
    local open, holds = {}, false
    for _, literal in ipairs(clause) do
      holds = holds or is_true[literal]
      if not is_true[-literal] then
        table.insert(open, literal)
      end
    end
    if not holds and #open == 0 then
      return "false"
    end
    for _, literal in ipairs(holds and {} or open) do
      unit, lowest = unit or (#open == 1 and literal), math.min(lowest or math.maxinteger, math.abs(literal))
    end
  end
  return unit and "unit" or (lowest and "open" or "true"), unit or lowest
end

local function search(clauses, is_true)
  local state, literal = look(clauses, is_true)
  for _, guess in ipairs(literal and { literal, state == "open" and -literal or nil } or {}) do
    is_true[guess] = true
    if search(clauses, is_true) then
      return true
    end
    is_true[guess] = nil
  end
  return state == "true"
end

function M.dpll(clauses)
  local is_true, literals = {}, {}
  if not search(clauses, is_true) then
    return nil
  end
  for literal in pairs(is_true) do
    table.insert(literals, literal)
  end
  return literals
end

return M
