-- It is right, but goes through the variables in their listed order, and falls into the trap.
local M = require("solution")

function M.solve(problem)
  local assignment = {}
  local function extend(place)
    local x = problem.variables[place]
    for _, a in ipairs(x and problem.domains[x] or {}) do
      if M.consistent(problem, assignment, x, a) then
        assignment[x] = a
        if extend(place + 1) then
          return true
        end
        assignment[x] = nil
      end
    end
    return not x
  end
  return extend(1) and assignment or nil
end

return M
