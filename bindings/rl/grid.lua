-- Grid worlds, drawn in text. A state is {x, y}: column and row from 1, at the top left.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local MOST_CELLS = 1000000
local FLOOR, WALL, START, CLIFF = ".", "#", "S", "C"
local MOVES = { up = { 0, -1 }, right = { 1, 0 }, down = { 0, 1 }, left = { -1, 0 } }
local ACROSS, ALONG = { "left", "right" }, { "up", "down" }
local SIDES = { up = ACROSS, right = ALONG, down = ACROSS, left = ALONG }
local ARROWS = { up = "↑", right = "→", down = "↓", left = "←" }
local REWARD = options.number(-1e300, 1e300)

local REWARDS = options.custom('a table of symbol = reward, such as { G = 10, ["-"] = -1 }', function(rewards)
  if type(rewards) ~= "table" then
    return false
  end
  for symbol, reward in next, rewards do
    if type(symbol) ~= "string" or text.width(symbol) ~= 1 or not REWARD.accepts(reward) then
      return false
    end
  end
  return true
end, {}, "table<string, number>")

M.OPTIONS = {
  move = options.number(-1e300, 1e300, -0.04):describe("The reward for every move."),
  slip = options.number(0, 0.5, 0):describe("The chance of going to each side instead, up to 0.5."),
  exits = REWARDS:describe('Symbols that end the episode, and what they add; "+" and "G" add 1, and "-" adds -1.'),
  rewards = REWARDS:describe("Symbols that can be walked over, and what a move that ends there adds."),
  cliff = options.number(-1e300, 1e300, -100):describe('The whole reward for "C", which leads back to the start.'),
  discount = options.number(0, 1, 1):describe("What a reward is worth for each step that it lies ahead."),
}

---@class moonlab.rl.Cell
---@field symbol string As drawn.
---@field wall? boolean
---@field cliff? boolean
---@field exit? boolean
---@field reward? number What a move that ends here adds.
---@field value? number In a result, where it has one.
---@field action? "up"|"right"|"down"|"left" In a result, where it has one.

---@param rows moonlab.rl.Cell[][]
---@param describe fun(cell: moonlab.rl.Cell, x: integer, y: integer): string?
---@return string
function M.draw(rows, describe)
  local words, width = {}, 1
  for y, row in ipairs(rows) do
    words[y] = {}
    for x, cell in ipairs(row) do
      words[y][x] = describe(cell, x, y) or cell.symbol
      width = math.max(width, text.width(words[y][x]))
    end
  end
  local lines = {}
  for y, row in ipairs(words) do
    for x, word in ipairs(row) do
      row[x] = text.pad(word, width, true)
    end
    lines[y] = table.concat(row, width > 1 and "  " or " ")
  end
  return table.concat(lines, "\n")
end

---@param cell moonlab.rl.Cell
---@return string?
function M.arrow(cell)
  return ARROWS[cell.action]
end

---@param cell moonlab.rl.Cell
---@return string?
function M.value(cell)
  return cell.action and ("%.3f"):format(cell.value)
end

---@class moonlab.rl.Grid: moonlab.rl.World
---@field cells moonlab.rl.Cell[][] Row by row.
---@field width integer
---@field height integer
local Grid = kinds.define("rl.Grid", function(grid)
  return grid.show({})
end)

---@param chosen table
---@return table<string, moonlab.rl.Cell>
local function legend_of(chosen)
  local legend = {}
  for symbol, reward in next, options.merge({ ["+"] = 1, G = 1, ["-"] = -1 } --[[@as table]], chosen.exits) do
    legend[symbol] = { symbol = symbol, exit = true, reward = reward }
  end
  for symbol, reward in next, chosen.rewards do
    legend[symbol] = { symbol = symbol, reward = reward }
  end
  legend[WALL] = legend[WALL] or { symbol = WALL, wall = true }
  legend[CLIFF] = legend[CLIFF] or { symbol = CLIFF, cliff = true }
  legend[FLOOR], legend[START] = legend[FLOOR] or { symbol = FLOOR }, legend[START] or { symbol = START }
  return legend
end

---@param picture string
---@param legend table<string, moonlab.rl.Cell>
---@return moonlab.rl.Cell[][]
local function read_cells(picture, legend)
  local rows, count = {}, 0
  for _, line in ipairs(text.lines(text.valid(picture))) do
    local row, y = {}, #rows + 1
    for symbol in line:gsub("\u{A0}", ""):gsub("%s", ""):gmatch(utf8.charpattern) do
      row[#row + 1], count = legend[symbol], count + 1
      if not legend[symbol] then
        local format = 'rl.grid: row %d, column %d is "%s". Use one of %s, or give it a meaning in exits or rewards.'
        errors.raise(format, y, #row + 1, symbol, table.concat(errors.names(legend), " "))
      elseif count > MOST_CELLS then
        errors.raise("rl.grid: a grid holds at most %s cells.", text.number(MOST_CELLS))
      end
    end
    if #row > 0 and y > 1 and #row ~= #rows[1] then
      local format = 'rl.grid: row %d has %s, and row 1 has %d. Spaces do not count: write "." for a free cell.'
      errors.raise(format, y, text.count(#row, "cell"), #rows[1])
    end
    if #row > 0 then
      rows[y] = row
    end
  end
  return rows
end

---@param rows moonlab.rl.Cell[][]
---@return integer[] start
---@return integer[][] states
local function find_states(rows)
  local starts, states = {}, {}
  for y, row in ipairs(rows) do
    for x, cell in ipairs(row) do
      if cell.symbol == START then
        table.insert(starts, { x, y })
      end
      if not (cell.wall or cell.cliff) then
        table.insert(states, { x, y })
      end
    end
  end
  if #starts ~= 1 then
    errors.raise('rl.grid: the grid needs one "S" for the start, and has %d.', #starts)
  end
  return starts[1], states
end

---@param picture string
---@param chosen table
---@return moonlab.rl.Grid
function M.new(picture, chosen)
  local cells = read_cells(picture, legend_of(chosen))
  local start, states = find_states(cells)
  local grid = { start = start, states = states, discount = chosen.discount }
  grid.cells, grid.width, grid.height = cells, #cells[1], #cells

  local function outcome(state, direction, probability)
    local x, y = state[1] + MOVES[direction][1], state[2] + MOVES[direction][2]
    if not (cells[y] and cells[y][x]) or cells[y][x].wall then
      x, y = state[1], state[2]
    end
    if cells[y][x].cliff then
      return { { start[1], start[2] }, probability, chosen.cliff }
    end
    return { { x, y }, probability, chosen.move + (cells[y][x].reward or 0) }
  end

  function grid.actions(state)
    local cell = type(state) == "table" and (cells[state[2]] or {})[state[1]]
    if not cell then
      local format = "a state of this grid is {x, y}, from {1, 1} to {%d, %d}, got %s."
      return errors.raise(format, grid.width, grid.height, require("moonlab.support.show").brief(state))
    end
    return cell.exit and {} or { "up", "right", "down", "left" }
  end

  function grid.transitions(state, action)
    local outcomes = { outcome(state, action, 1 - 2 * chosen.slip) }
    if chosen.slip > 0 then
      for _, side in ipairs(SIDES[action]) do
        outcomes[#outcomes + 1] = outcome(state, side, chosen.slip)
      end
    end
    return outcomes
  end

  function grid.show(state)
    return M.draw(cells, function(_, x, y)
      return x == state[1] and y == state[2] and "@" or nil
    end)
  end

  return setmetatable(grid, Grid)
end

return M
