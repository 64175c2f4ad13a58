-- The pantry. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua mouse.lua
-- luacheck: no unused args
local M = {}

---Step 1. The fewest steps from one cell to each.
---@param maze table
---@param from integer
---@return table<integer, integer> distances By cell.
function M.distances(maze, from)
  error("distances is not written yet")
end

---Step 2. The way to a nearest crumb, as if there were no cats.
---@param maze table
---@param state table
---@return string way
function M.forage(maze, state)
  error("forage is not written yet")
end

---Step 3. Where a cat goes next.
---@param maze table
---@param cat integer
---@param mouse integer
---@param chase number
---@return table<integer, number> chances By cell.
function M.cat_chances(maze, cat, mouse, chase)
  error("cat_chances is not written yet")
end

---Step 4. The chance of being caught in this round.
---@param maze table
---@param state table
---@param way string
---@param chase number
---@return number
function M.risk(maze, state, way, chase)
  error("risk is not written yet")
end

---Step 5. The mouse's brain.
---@param maze table
---@param chase number
---@return fun(state: table): string
function M.driver(maze, chase)
  error("driver is not written yet")
end

return M
