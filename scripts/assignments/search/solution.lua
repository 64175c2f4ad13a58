-- Search and heuristics: a reference solution.
local M = {}

---@param node table Has `action` and `parent`, unless it is the start.
---@return any[] plan
local function plan_to(node)
  local plan = {}
  while node.parent do
    table.insert(plan, 1, node.action)
    node = node.parent
  end
  return plan
end

---@param problem table
---@return any[]? plan
function M.bfs(problem)
  local frontier, reached = moonlab.queue({ { state = problem.start } }), moonlab.set({ problem.start })
  while #frontier > 0 do
    local node = frontier:pop()
    if problem.goal(node.state) then
      return plan_to(node)
    end
    for _, action in ipairs(problem.actions(node.state)) do
      local state = problem.result(node.state, action)
      if reached:add(state) then
        frontier:push({ state = state, action = action, parent = node })
      end
    end
  end
  return nil
end

---@param problem table
---@param estimate fun(state: any): number
---@return any[]? plan
local function best_first(problem, estimate)
  local frontier, cheapest = moonlab.heap(), moonlab.map()
  local function reach(node)
    if node.g < (cheapest:get(node.state) or math.huge) then
      cheapest:set(node.state, node.g)
      frontier:push(node, node.g + estimate(node.state))
    end
  end
  reach({ state = problem.start, g = 0 })
  while #frontier > 0 do
    local node = frontier:pop()
    if problem.goal(node.state) then
      return plan_to(node)
    elseif node.g == cheapest:get(node.state) then -- otherwise a cheaper node has overtaken this one
      for _, action in ipairs(problem.actions(node.state)) do
        local g = node.g + problem.cost(node.state, action)
        reach({ state = problem.result(node.state, action), g = g, action = action, parent = node })
      end
    end
  end
  return nil
end

---@param problem table
---@return any[]? plan
function M.ucs(problem)
  return best_first(problem, function()
    return 0
  end)
end

---@param problem table
---@return any[]? plan
function M.astar(problem)
  return best_first(problem, problem.heuristic)
end

---@param board integer[]
---@param width integer
---@return integer
function M.manhattan(board, width)
  local total = 0
  for square, tile in ipairs(board) do
    if tile ~= 0 then
      local rows = (square - 1) // width - (tile - 1) // width
      local columns = (square - 1) % width - (tile - 1) % width
      total = total + math.abs(rows) + math.abs(columns)
    end
  end
  return total
end

---How many must leave a line so that the rest are in order: all but a longest rising run.
---@param tiles integer[]
---@return integer
local function must_leave(tiles)
  local ending_at, longest = {}, 0
  for i, tile in ipairs(tiles) do
    ending_at[i] = 1
    for earlier = 1, i - 1 do
      if tiles[earlier] < tile then
        ending_at[i] = math.max(ending_at[i], ending_at[earlier] + 1)
      end
    end
    longest = math.max(longest, ending_at[i])
  end
  return #tiles - longest
end

---Linear conflicts: a tile that leaves its home line must come back, which is two more moves.
---@param board integer[]
---@param width integer
---@return integer
function M.better(board, width)
  local lines = {}
  local function add(line, tile)
    lines[line] = lines[line] or {}
    table.insert(lines[line], tile)
  end
  for square, tile in ipairs(board) do
    if tile ~= 0 and (square - 1) // width == (tile - 1) // width then
      add((square - 1) // width + width, tile)
    end
    if tile ~= 0 and (square - 1) % width == (tile - 1) % width then
      add((square - 1) % width, tile)
    end
  end
  local total = M.manhattan(board, width)
  for _, tiles in pairs(lines) do
    total = total + 2 * must_leave(tiles)
  end
  return total
end

return M
