-- It resolves on every clash at once.
-- Diagnosis: two clashes cannot be resolved away at once
local M = require("solution")

function M.resolve(first, second)
  local all, resolvent = moonlab.set(table.move(second, 1, #second, #first + 1, moonlab.copy(first))), {}
  for literal = -9, 9 do
    if all:has(literal) and not all:has(-literal) then
      table.insert(resolvent, literal)
    end
  end
  return #resolvent < #all and resolvent or nil
end

return M
