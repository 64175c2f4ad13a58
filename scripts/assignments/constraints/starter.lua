-- Constraint satisfaction. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua solver.lua
-- luacheck: no unused args
local M = {}

---Step 1. Whether x = a goes with the values that its neighbours have.
---@param problem table
---@param assignment table<string, any>
---@param x string
---@param a any
---@return boolean
function M.consistent(problem, assignment, x, a)
  error("consistent is not written yet")
end

---Step 2. The next variable: by minimum remaining values, and then by degree.
---@param problem table
---@param domains table<string, any[]>
---@param assignment table<string, any>
---@return string? x
function M.choose(problem, domains, assignment)
  error("choose is not written yet")
end

---Step 3. The domains after x = a, or nil if one is empty.
---@param problem table
---@param domains table<string, any[]>
---@param x string
---@param a any
---@return table<string, any[]>? domains
function M.forward_check(problem, domains, x, a)
  error("forward_check is not written yet")
end

---Step 4. The values of x that go with some value of y.
---@param problem table
---@param domains table<string, any[]>
---@param x string
---@param y string
---@return any[] values
function M.revise(problem, domains, x, y)
  error("revise is not written yet")
end

---Step 5. The arc consistent domains, or nil if one is empty.
---@param problem table
---@param domains table<string, any[]>
---@return table<string, any[]>? domains
function M.ac3(problem, domains)
  error("ac3 is not written yet")
end

---Step 6. A solution, or nil if there is none.
---@param problem table
---@return table<string, any>? assignment
function M.solve(problem)
  error("solve is not written yet")
end

return M
