-- It keeps no domains, and works out each variable's legal values afresh at every step.
local M = require("solution")

function M.solve(problem)
  local assignment = {}
  local function extend()
    local legal = {}
    for _, x in ipairs(problem.variables) do
      legal[x] = {}
      for _, a in ipairs(assignment[x] and {} or problem.domains[x]) do
        if M.consistent(problem, assignment, x, a) then
          table.insert(legal[x], a)
        end
      end
    end
    local x = M.choose(problem, legal, assignment)
    for _, a in ipairs(x and legal[x] or {}) do
      assignment[x] = a
      if extend() then
        return true
      end
      assignment[x] = nil
    end
    return not x
  end
  return extend() and assignment or nil
end

return M
