-- The pantry: a mouse gathers crumbs in a maze, and cats chase it. This file has the maze and what happens in it.
-- problems/search/pantry.lua, games/pantry.lua and worlds/pantry.lua each make one kind of task from it.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

-- "#" is a wall, "." a crumb, "M" the mouse and "C" a cat.
local MAZES = {
  small = [[
    #########
    #M  #  .#
    # #   # #
    #.  #  C#
    # #   # #
    #.  #  .#
    #########]],
  medium = [[
    ###############
    #.     .     .#
    # ### ### ### #
    # #.    C  .# #
    #M  # ### #   #
    # #.   .   .# #
    # ### ### ### #
    #.     .   C .#
    ###############]],
  large = [[
    ###################
    #........#........#
    #.##.###...###.##.#
    #.#......#......#.#
    #...##.#C C#.##...#
    ###.#..## ##..#.###
    #...#.#.....#.#...#
    #.#.....###.....#.#
    #.#.###.....###.#.#
    #.......#M#.......#
    #.#####.....#####.#
    #.......###.......#
    ###################]],
}

local DIRECTIONS = { { "up", 0, -1 }, { "right", 1, 0 }, { "down", 0, 1 }, { "left", -1, 0 } }
local MOST_FLOOR, MOST_CATS, LONGEST_SIDE = 1000, 4, 100

local LOOKS = {
  ["#"] = { shape = "block", colour = "#3d5a80" },
  ["."] = { shape = "dot", colour = "orange" },
  M = { shape = "mouse", colour = "#8d99ae" },
  C = { shape = "cat", colour = "#d55e00" },
  X = { shape = "cat", colour = "#b00020" },
}

M.OPTIONS = { maze = options.string("small") }

---@class moonlab.pantry.State
---@field mouse integer Its cell. Cells are numbered in reading order, walls too.
---@field cats integer[] Their cells.
---@field crumbs integer[] The cells that still have one, in order.

---@class moonlab.pantry.Maze
---@field width integer
---@field height integer
---@field start moonlab.pantry.State
---@field ways table<integer, string[]> For each cell of floor, the directions that are open.
---@field moves table<integer, table<string, integer>> For each, the cell that each of those leads to.
---@field distances table<integer, table<integer, integer>> The fewest steps from one cell to another.

---@param picture string
---@return string[] rows
local function rows_of(picture)
  if not picture:find("[#\n]") then
    picture = MAZES[options.argument("pantry", "maze", picture, options.choice({ "small", "medium", "large" }))]
  end
  local rows = {}
  for _, line in ipairs(text.lines(picture)) do
    local row = text.trim(line)
    if row:find("[^# .MC]") then
      errors.raise('pantry: row %d of the maze must be made of "#", " ", ".", "M" and "C".', #rows + 1)
    elseif row ~= "" and not (row:find("^#") and row:find("#$") and #row == #(rows[1] or row)) then
      errors.raise("pantry: row %d of the maze must be as long as the first, with a wall at each end.", #rows + 1)
    elseif row ~= "" then
      table.insert(rows, row)
    end
  end
  local cells = table.concat(rows)
  local function count(pattern)
    return select(2, cells:gsub(pattern, ""))
  end
  if count("M") ~= 1 or count("%.") == 0 then
    errors.raise('pantry: the maze needs one mouse, "M", and at least one crumb, ".".')
  elseif count("[^#]") > MOST_FLOOR or count("C") > MOST_CATS or math.max(#rows, #rows[1]) > LONGEST_SIDE then
    local limits = "pantry: a maze has at most %d cells of floor, %d cells a side and %d cats."
    errors.raise(limits, MOST_FLOOR, LONGEST_SIDE, MOST_CATS)
  end
  return rows
end

---Breadth-first search.
---@param maze moonlab.pantry.Maze
---@param from integer
---@return table<integer, integer>
local function distances_from(maze, from)
  local distances, queue = { [from] = 0 }, { from }
  for _, cell in ipairs(queue) do
    for _, way in ipairs(maze.ways[cell]) do
      local beside = maze.moves[cell][way]
      if not distances[beside] then
        distances[beside] = distances[cell] + 1
        table.insert(queue, beside)
      end
    end
  end
  return distances
end

---@param picture string A maze's name, or its picture.
---@return moonlab.pantry.Maze
function M.read(picture)
  local rows = rows_of(picture)
  local width, start, floor = #rows[1], { cats = {}, crumbs = {} }, {}
  local maze = { width = width, height = #rows, start = start, ways = {}, moves = {}, distances = {} }
  for cell, symbol in table.concat(rows):gmatch("()([^#])") do
    local x, y = (cell - 1) % width + 1, (cell - 1) // width + 1
    table.insert(floor, cell)
    maze.ways[cell], maze.moves[cell] = {}, {}
    for _, direction in ipairs(DIRECTIONS) do
      local way, across, down = table.unpack(direction)
      if rows[y + down] and rows[y + down]:sub(x + across, x + across) ~= "#" then
        table.insert(maze.ways[cell], way)
        maze.moves[cell][way] = cell + across + down * width
      end
    end
    if symbol == "M" then
      start.mouse = cell
    elseif symbol ~= " " then
      table.insert(symbol == "C" and start.cats or start.crumbs, cell)
    end
  end
  for _, cell in ipairs(floor) do
    maze.distances[cell] = distances_from(maze, cell)
    if not maze.distances[cell][start.mouse] then
      local walled_off = "pantry: the mouse cannot reach column %d of row %d. Open a way to it, or make it a wall."
      errors.raise(walled_off, (cell - 1) % width + 1, (cell - 1) // width + 1)
    end
  end
  return maze
end

---@param state moonlab.pantry.State
---@return boolean
function M.is_caught(state)
  for _, cat in ipairs(state.cats) do
    if cat == state.mouse then
      return true
    end
  end
  return false
end

---The mouse takes a step, and eats the crumb there unless a cat is there too.
---@param maze moonlab.pantry.Maze
---@param state moonlab.pantry.State
---@param way string
---@return moonlab.pantry.State
function M.move_mouse(maze, state, way)
  local new_state = { mouse = maze.moves[state.mouse][way], cats = state.cats, crumbs = state.crumbs }
  if not M.is_caught(new_state) then
    local crumbs = {}
    for _, crumb in ipairs(state.crumbs) do
      if crumb ~= new_state.mouse then
        crumbs[#crumbs + 1] = crumb
      end
    end
    new_state.crumbs = crumbs
  end
  return new_state
end

---@param maze moonlab.pantry.Maze
---@param state moonlab.pantry.State
---@param cat integer Which one.
---@param way string
---@return moonlab.pantry.State
function M.move_cat(maze, state, cat, way)
  local cats = {}
  for i, cell in ipairs(state.cats) do
    cats[i] = i == cat and maze.moves[cell][way] or cell
  end
  return { mouse = state.mouse, cats = cats, crumbs = state.crumbs }
end

---With the chance `chase`, a cat takes any of the ways that bring it nearer to the mouse. Otherwise it takes any way.
---@param maze moonlab.pantry.Maze
---@param cat integer Its cell.
---@param mouse integer
---@param chase number
---@return any[][] chances A list of { way, probability }.
function M.cat_chances(maze, cat, mouse, chase)
  local ways, from_mouse, nearer, chances = maze.ways[cat], maze.distances[mouse], 0, {}
  for _, way in ipairs(ways) do
    nearer = nearer + (from_mouse[maze.moves[cat][way]] < from_mouse[cat] and 1 or 0)
  end
  for _, way in ipairs(ways) do
    local is_nearer = from_mouse[maze.moves[cat][way]] < from_mouse[cat]
    local probability = (1 - chase) / #ways + (is_nearer and chase / nearer or 0)
    if probability > 0 then
      chances[#chances + 1] = { way, probability }
    end
  end
  return chances
end

---@param maze moonlab.pantry.Maze
---@param from integer
---@param cells integer[]
---@return number steps To the nearest of them; math.huge when there are none.
function M.nearest(maze, from, cells)
  local least = math.huge
  for _, cell in ipairs(cells) do
    least = math.min(least, maze.distances[from][cell])
  end
  return least
end

---The picture of a state. An "X" is where a cat has caught the mouse.
---@param maze moonlab.pantry.Maze
---@param state moonlab.pantry.State
---@return string
local function show(maze, state)
  local symbols, rows = {}, {}
  for cell = 1, maze.width * maze.height do
    symbols[cell] = maze.moves[cell] and " " or "#"
  end
  for _, crumb in ipairs(state.crumbs) do
    symbols[crumb] = "."
  end
  symbols[state.mouse] = "M"
  for _, cat in ipairs(state.cats) do
    symbols[cat] = cat == state.mouse and "X" or "C"
  end
  for y = 1, maze.height do
    rows[y] = table.concat(symbols, "", (y - 1) * maze.width + 1, y * maze.width)
  end
  return table.concat(rows, "\n")
end

---What the problem, the game and the world share. Each adds its own rules.
---@param maze moonlab.pantry.Maze
---@return table
function M.task(maze)
  local task = { maze = maze, looks = LOOKS, start = maze.start }
  function task.show(state)
    return show(maze, state)
  end
  return task
end

return M
