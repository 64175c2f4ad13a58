-- Search and heuristics. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua planner.lua
-- luacheck: no unused args
local M = {}

---Step 1. A plan with the fewest actions.
---@param problem table
---@return any[]? plan The actions from the start to a goal; nil when there is no way.
function M.bfs(problem)
  error("bfs is not written yet")
end

---Step 2. The cheapest plan.
---@param problem table
---@return any[]? plan The actions from the start to a goal; nil when there is no way.
function M.ucs(problem)
  error("ucs is not written yet")
end

---Step 3. The cheapest plan, found with the help of problem.heuristic.
---@param problem table
---@return any[]? plan The actions from the start to a goal; nil when there is no way.
function M.astar(problem)
  error("astar is not written yet")
end

---Step 4. The rows and columns between each tile and its home, added up.
---@param board integer[] Row by row, with 0 for the blank.
---@param width integer
---@return integer
function M.manhattan(board, width)
  error("manhattan is not written yet")
end

---Step 5. An estimate that is often higher than Manhattan distance, and never too high.
---@param board integer[] Row by row, with 0 for the blank.
---@param width integer
---@return number
function M.better(board, width)
  error("better is not written yet")
end

return M
