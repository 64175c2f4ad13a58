-- A plan as an animation.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local WINDOW_COLUMNS, WINDOW_ROWS, MOST_NODES = 35, 19, 60

local MAP_LOOKS = {
  ["#"] = { shape = "block", colour = "#3a3a3a" },
  ["@"] = { shape = "disc", colour = "blue" },
  ["*"] = { shape = "dot", colour = "green" },
  G = { shape = "disc", colour = "green" },
}

---The first of the columns or rows that are in view. The window moves only when the walker nears its edge.
---@param at integer
---@param size integer
---@param window integer
---@return integer
local function window_start(at, size, window)
  local stride = window // 2
  return math.max(1, math.min(size - window + 1, (at - window // 4) // stride * stride))
end

---Shows the walker on a map, with its trail. Of a large map it shows the part around the walker.
---@param map moonlab.search.Map
---@param cells integer[][]
---@return fun(index: integer): string
local function on_map(map, cells)
  local reached, goal = {}, cells[#cells]
  for index = #cells, 1, -1 do
    reached[cells[index][2] * map.width + cells[index][1]] = index
  end
  local function symbol_at(x, y, index)
    local first = reached[y * map.width + x]
    if x == cells[index][1] and y == cells[index][2] then
      return "@"
    elseif x == goal[1] and y == goal[2] then
      return "G"
    elseif first and first < index then
      return "*"
    end
    local cost = map:cost(x, y)
    return not cost and "#" or cost == 1 and " " or "~"
  end
  return function(index)
    local left = window_start(cells[index][1], map.width, WINDOW_COLUMNS)
    local top, lines = window_start(cells[index][2], map.height, WINDOW_ROWS), {}
    for y = top, math.min(map.height, top + WINDOW_ROWS - 1) do
      local symbols = {}
      for x = left, math.min(map.width, left + WINDOW_COLUMNS - 1) do
        table.insert(symbols, symbol_at(x, y, index))
      end
      table.insert(lines, table.concat(symbols))
    end
    return table.concat(lines, "\n")
  end
end

---Shows the whole graph, with the nodes that have been passed.
---@param graph moonlab.search.Graph
---@param names any[]
---@return fun(index: integer): table
local function on_graph(graph, names)
  local layout, reached = {}, {}
  for index = #names, 1, -1 do
    reached[names[index]] = index
  end
  return function(index)
    local picture = require("moonlab.search.views").whole_graph(graph, { nodes = MOST_NODES })
    for _, node in ipairs(picture.nodes) do
      local is_passed = (reached[node.name] or math.huge) <= index
      node.fill, node.strong = is_passed and palette.tint(palette.GREEN, 0.3) or nil, node.name == names[index]
    end
    picture.layout = layout
    return picture
  end
end

---@param result moonlab.search.Result
---@param caller string
---@return moonlab.plot.Storyboard
local function plan(result, caller)
  local problem, states, actions = result.problem, result.states, result.actions
  if not (result.status == "solved" and states and actions) then
    return errors.raise("%s: this search found no plan to play.", caller)
  end
  local board = { states = states, show = problem.show, looks = problem.looks }
  board.title = ("A plan of %s, at a cost of %s"):format(text.count(#actions, "action"), text.number(result.cost))
  function board.sentence(index)
    local step = index == 1 and "The start."
      or ("Action %d: %s."):format(index - 1, nodes.words(actions[index - 1], 60))
    return index == #states and step .. " This is a goal." or step
  end
  if kinds.of(problem.map) == "search.Map" and not problem.show then
    board.frame, board.looks = on_map(problem.map, states), MAP_LOOKS
  elseif kinds.of(problem) == "search.Graph" then
    ---@cast problem moonlab.search.Graph
    board.picture = #problem.nodes <= MOST_NODES and on_graph(problem, states) or nil
  end
  return board
end

return { Result = plan }
