-- Diagnosis: already is the state at the first observation
local M = require("solution")

local filter = M.filter

function M.filter(model, seen)
  local moved = {}
  for from, row in ipairs(model.transitions) do
    for to, chance in ipairs(row) do
      moved[to] = (moved[to] or 0) + model.start[from] * chance
    end
  end
  return filter({ start = moved, transitions = model.transitions, emissions = model.emissions }, seen)
end

return M
