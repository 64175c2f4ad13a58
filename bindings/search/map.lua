-- A map of square cells, and the problem of crossing it.
local data = require("moonlab.search.data")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.search")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local MOST_CELLS, MOST_TERRAINS, WIDEST_SHOWN = 1 << 26, 255, 120
local SQRT_2 = math.sqrt(2)
-- In the order of src/search/grid.h.
local DIRECTIONS = { "up", "down", "left", "right", "up-left", "up-right", "down-left", "down-right" }
local DX = { up = 0, down = 0, left = -1, right = 1 }
local DY = { up = -1, down = 1, left = 0, right = 0 }
for i = 5, #DIRECTIONS do
  local vertical, horizontal = DIRECTIONS[i]:match("(%a+)-(%a+)")
  DX[DIRECTIONS[i]], DY[DIRECTIONS[i]] = DX[horizontal], DY[vertical]
end

---@class moonlab.search.Map
---@field width integer Columns.
---@field height integer Rows.
---@field rows string[] The map as text, a character for each cell.
---@field neighbours 4|8 How many cells a step can lead to.
---@field corners boolean Whether a diagonal step may pass one wall.
---@field start? integer[] Where the text has S.
---@field goal? integer[] Where the text has G.
---@field cells table How it is stored: `terrain` has a byte for each cell, 0 for a wall, and `costs` a cost for each.
local Map = kinds.define("search.Map", function(map)
  local title = ("A map of %d by %d cells, with %d neighbours"):format(map.width, map.height, map.neighbours)
  return math.max(map.width, map.height) > WIDEST_SHOWN and title or title .. "\n" .. map:draw()
end)

---The cost of a straight step onto a cell.
---@param x integer The column, from 1.
---@param y integer The row, from 1 at the top.
---@return number? cost Nil for a wall, or outside the map.
function Map:cost(x, y)
  if math.type(x) ~= "integer" or math.type(y) ~= "integer" then
    x, y =
      options.argument("map:cost", "x", x, options.integer()), options.argument("map:cost", "y", y, options.integer())
  end
  if x < 1 or y < 1 or x > self.width or y > self.height then
    return nil
  end
  return self.cells.costs[self.cells.terrain:byte((y - 1) * self.width + x)]
end

-- For each scaled copy, the map that it was made from.
local originals = setmetatable({}, { __mode = "k" })

---The map as text, with `*` along a result's plan and `o` on the other cells that its trace expanded.
---A result that was found on a scaled copy of the map is drawn on that copy.
---@param result? moonlab.search.Result
---@return string
function Map:draw(result)
  options.argument("map:draw", "the result", result, options.table({}))
  local searched = result and result.problem and result.problem.map
  if searched and originals[searched] == self then
    return searched:draw(result)
  end
  local marks, plan, lines = {}, result and result.states or {}, {}
  local function mark(cell, symbol)
    marks[cell[2]] = marks[cell[2]] or {}
    marks[cell[2]][cell[1]] = symbol
  end
  for _, cell in ipairs(result and result.order or {}) do
    mark(cell, "o")
  end
  for i, cell in ipairs(plan) do
    mark(cell, i == 1 and "S" or i == #plan and "G" or "*")
  end
  for y, row in ipairs(self.rows) do
    local x = 0
    lines[y] = row
    if marks[y] then
      lines[y] = row:gsub(utf8.charpattern, function()
        x = x + 1
        return marks[y][x]
      end)
    end
  end
  return table.concat(lines, "\n")
end

local CELL = options.custom("a cell {x, y}", function(cell)
  return options.list(options.integer()).accepts(cell) and #cell == 2
end)
local UNUSED = "Not used: it lets a scenario be given as it is."
local ENDS = {
  start = CELL:describe("The cell `{x, y}` to begin at; by default where the text has S.", "integer[]"),
  goal = CELL:describe("The cell to reach; by default where the text has G.", "integer[]"),
  width = options.integer(1):describe("From a scenario: the map is scaled to this width."),
  height = options.integer(1):describe("From a scenario: the map is scaled to this height."),
  cost = options.number():describe(UNUSED),
  bucket = options.integer():describe(UNUSED),
  map = options.string():describe(UNUSED),
}

---@param caller string
---@param map moonlab.search.Map
---@param role string
---@param cell any
---@return integer[]
local function open_cell(caller, map, role, cell)
  options.argument(caller, role, cell, CELL)
  local x, y = math.tointeger(cell[1]) or 0, math.tointeger(cell[2]) or 0
  if x < 1 or y < 1 or x > map.width or y > map.height then
    local message = "%s: %s {%d, %d} is off the map. x is the column, from 1 to %d, and y the row, from 1 to %d."
    errors.raise(message, caller, role, x, y, map.width, map.height)
  elseif not map:cost(x, y) then
    local message = "%s: %s {%d, %d} is a wall. x is the column and y the row, from 1 at the top left."
    errors.raise(message, caller, role, x, y)
  end
  return { x, y }
end

---The rules in Lua, for scripts that call them or replace one.
---@param map moonlab.search.Map
---@param problem table
---@return table<string, function>
local function make_rules(map, problem)
  local rules, goal, least = {}, problem.goal, map.cells.least
  local width, height = map.width, map.height
  local terrain, costs, moves = map.cells.terrain, map.cells.costs, map.cells.moves
  function rules.actions(cell)
    local x, y, actions = cell[1], cell[2], {}
    if x >= 1 and y >= 1 and x <= width and y <= height then
      local open = moves:byte((y - 1) * width + x)
      for i = 1, map.neighbours do
        if open >> (i - 1) & 1 == 1 then
          actions[#actions + 1] = DIRECTIONS[i]
        end
      end
    end
    return actions
  end
  function rules.result(cell, direction)
    return { cell[1] + DX[direction], cell[2] + DY[direction] }
  end
  function rules.cost(cell, direction)
    local dx, dy = DX[direction], DY[direction]
    local cost = costs[terrain:byte((cell[2] + dy - 1) * width + cell[1] + dx)]
    return cost * (dx * dy == 0 and 1 or SQRT_2)
  end
  function rules.heuristic(cell)
    local target = type(problem.goal) == "table" and problem.goal or goal or cell
    local across, down = math.abs(cell[1] - target[1]), math.abs(cell[2] - target[2])
    local saved = map.neighbours == 8 and (2 - SQRT_2) * math.min(across, down) or 0
    return (across + down - saved) * least
  end
  return rules
end

-- A file has many scenarios of one size, so each map keeps its latest scaled copy.
local scaled_copies = setmetatable({}, { __mode = "k" })

---The map stretched to another size, as the Moving AI benchmarks do it: each cell is the one under its top left corner.
---@param map moonlab.search.Map
---@param width integer
---@param height integer
---@return moonlab.search.Map
local function scaled(map, width, height)
  local copy = scaled_copies[map]
  if copy and copy.width == width and copy.height == height then
    return copy
  end
  M.check_size("map:problem", width, height)
  local stretched, rows = {}, {}
  for y = 1, height do
    local source = (y - 1) * map.height // height + 1
    if not stretched[source] then
      local symbols, row = {}, {}
      for symbol in map.rows[source]:gmatch(utf8.charpattern) do
        table.insert(symbols, symbol)
      end
      for x = 1, width do
        row[x] = symbols[(x - 1) * map.width // width + 1]
      end
      stretched[source] = table.concat(row)
    end
    rows[y] = stretched[source]
  end
  scaled_copies[map] = M.new(rows, map.cells.legend)
  originals[scaled_copies[map]] = map
  return scaled_copies[map]
end

---@param map moonlab.search.Map
---@param given table Checked.
---@return moonlab.search.Problem
local function problem_of(map, given)
  local width, height = given.width or map.width, given.height or map.height
  if width ~= map.width or height ~= map.height then
    return problem_of(scaled(map, width, height), given)
  end
  local start, goal = given.start or map.start, given.goal or map.goal
  if not start then
    errors.raise("map:problem: there is no start. Give start = {x, y}, or put an S on the map.")
  end
  local problem = { map = map, reversible = true, start = open_cell("map:problem", map, "the start", start) }
  problem.goal = goal and open_cell("map:problem", map, "the goal", goal)
  local rules = make_rules(map, problem)
  problem.actions, problem.result, problem.cost = rules.actions, rules.result, rules.cost
  problem.heuristic = rules.heuristic
  data.register({
    native = map.cells.native,
    rules = rules,
    needs_goal = true,
    inexact = map.neighbours == 8,
    check_state = function(caller, cell)
      open_cell(caller, map, "the cell", cell)
    end,
  })
  return problem
end

Map.problem = declare.call({
  name = "search.Map:problem",
  help = "The problem of going from one cell to another. Its heuristic is the distance across an empty map.\n"
    .. "Given a scenario that is meant for a map of another size, the problem's `map` is this one scaled to that size.",
  example = 'print(search.astar(search.grid("...\\n.#."):problem({ start = { 1, 2 }, goal = { 3, 2 } })).cost) --> 4',
  takes = {},
  overloads = { "fun(self: moonlab.search.Map, scenario: moonlab.search.Scenario): moonlab.search.Problem" },
  options = ENDS,
  gives = "moonlab.search.Problem",
  run = problem_of,
})

---@class moonlab.search.Legend
---@field caller string
---@field costs table<string, number|false> Of each character; false for a wall.
---@field neighbours 4|8
---@field corners boolean

---@param rows string[] Valid UTF-8, all of one width.
---@param legend moonlab.search.Legend
---@return string terrain
---@return number[] costs
local function read_terrain(rows, legend)
  local costs, row_number = {}, 0
  local bytes = setmetatable({}, {
    __index = function(known, symbol)
      local cost, row = legend.costs[symbol], rows[row_number]
      if cost == nil then
        local column = text.width(row:sub(1, (row:find(symbol, 1, true)) - 1)) + 1
        local shown = require("moonlab.support.show").brief(symbol)
        local message = "%s: row %d, column %d is %s, which has no meaning.\n"
          .. "Say what it is: walls = %s, or costs = { [%s] = 1 }."
        errors.raise(message, legend.caller, row_number, column, shown, shown, shown)
      elseif cost and #costs == MOST_TERRAINS then
        errors.raise("%s: a map has at most %d kinds of open cell.", legend.caller, MOST_TERRAINS)
      end
      if cost then
        table.insert(costs, cost)
      end
      known[symbol] = string.char(cost and #costs or 0)
      return known[symbol]
    end,
  })
  local parts = {}
  for y, row in ipairs(rows) do
    row_number = y
    parts[y] = row:gsub(utf8.charpattern, bytes)
  end
  return table.concat(parts), costs
end

---@param caller string
---@param width integer
---@param height integer
function M.check_size(caller, width, height)
  if (width + 0.0) * height > MOST_CELLS then
    errors.raise("%s: the map has %d by %d cells, and the most is %s.", caller, width, height, text.number(MOST_CELLS))
  end
end

---@param rows string[] Valid UTF-8, at least one, and all of one width.
---@param legend moonlab.search.Legend
---@return moonlab.search.Map
function M.new(rows, legend)
  local map = { width = text.width(rows[1]), height = #rows, rows = rows }
  map.neighbours, map.corners = legend.neighbours, legend.corners
  local terrain, costs = read_terrain(rows, legend)
  local shape = { width = map.width, height = map.height, terrain = terrain, costs = costs }
  shape.diagonals, shape.corners = map.neighbours == 8, map.corners
  local least = math.min(math.huge, table.unpack(costs))
  local grid, moves = native.grid(shape)
  map.cells = { terrain = terrain, costs = costs, least = least, legend = legend, moves = moves, native = grid }
  return setmetatable(map, Map)
end

---A format's own meanings, as the options amend them.
---@param caller string
---@param chosen table Checked options.
---@param usual { open: string, walls: string, neighbours: integer }
---@return moonlab.search.Legend
function M.legend(caller, chosen, usual)
  local costs = {}
  for symbol in usual.open:gmatch(".") do
    costs[symbol] = tonumber(symbol) or 1
  end
  for symbol in (usual.walls .. chosen.walls):gmatch(utf8.charpattern) do
    costs[symbol] = false
  end
  for key, cost in require("moonlab.native.core").pairs(chosen.costs) do
    local symbol = tostring(key)
    if symbol ~= key or utf8.len(symbol) ~= 1 then
      errors.raise('%s: costs gives a cost for each character, such as costs = { ["~"] = 5 }.', caller)
    end
    costs[symbol] = options.argument(caller, ('the cost of "%s"'):format(symbol), cost, options.number(0, 1e15))
  end
  local neighbours = math.tointeger(chosen.neighbours or usual.neighbours)
  return { caller = caller, costs = costs, neighbours = neighbours, corners = chosen.corners }
end

return M
