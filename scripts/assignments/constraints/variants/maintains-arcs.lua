-- It runs AC-3 after each assignment, and reads the solution from the domains.
local M = require("solution")

function M.solve(problem)
  local function extend(domains)
    local fixed = {}
    for x, values in pairs(domains) do
      fixed[x] = #values == 1 and values[1] or nil
    end
    local x = M.choose(problem, domains, fixed)
    for _, a in ipairs(x and domains[x] or {}) do
      local left = M.forward_check(problem, domains, x, a)
      left = left and M.ac3(problem, left)
      local solution = left and extend(left)
      if solution then
        return solution
      end
    end
    return not x and fixed or nil
  end
  local domains = M.ac3(problem, problem.domains)
  return domains and extend(domains)
end

return M
