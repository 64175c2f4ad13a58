-- The wumpus world, and what can be known of it. P1,2 says that the square in column 1 and row 2 has a pit, W1,2 that
-- it has the wumpus, and B1,2 and S1,2 that a breeze or a stench is felt there.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local TEXTBOOK = { size = 4, pits = { { 3, 1 }, { 3, 3 }, { 4, 4 } }, wumpus = { 1, 3 }, gold = { 2, 3 } }
local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }

---@alias moonlab.logic.Square integer[] { x, y }, with { 1, 1 } at the bottom left.

---@param square moonlab.logic.Square
---@return string
function M.name(square)
  return ("%d,%d"):format(square[1], square[2])
end

---@param size integer
---@return moonlab.logic.Square[] squares Row by row from the bottom.
function M.squares(size)
  local squares = {}
  for y = 1, size do
    for x = 1, size do
      table.insert(squares, { x, y })
    end
  end
  return squares
end

---@param size integer
---@param square moonlab.logic.Square
---@return moonlab.logic.Square[]
function M.neighbours(size, square)
  local neighbours = {}
  for _, direction in ipairs(DIRECTIONS) do
    local x, y = square[1] + direction[1], square[2] + direction[2]
    if x >= 1 and x <= size and y >= 1 and y <= size then
      table.insert(neighbours, { x, y })
    end
  end
  return neighbours
end

---@param one moonlab.logic.Square
---@param other moonlab.logic.Square
---@return integer
local function distance(one, other)
  return math.abs(one[1] - other[1]) + math.abs(one[2] - other[2])
end

---@param cave moonlab.logic.Cave
---@param square moonlab.logic.Square
---@param away integer
---@return boolean
local function has_pit_at(cave, square, away)
  for _, pit in ipairs(cave.pits) do
    if distance(pit, square) == away then
      return true
    end
  end
  return false
end

---@param cave moonlab.logic.Cave
---@param square moonlab.logic.Square
---@return string letters Of P for a pit, W for the wumpus and G for the gold.
function M.contents(cave, square)
  return (has_pit_at(cave, square, 0) and "P" or "")
    .. (distance(cave.wumpus, square) == 0 and "W" or "")
    .. (distance(cave.gold, square) == 0 and "G" or "")
end

---@param size integer
---@param label fun(square: moonlab.logic.Square): string
---@return string
function M.draw(size, label)
  local header, rows = { "" }, {}
  for y = size, 1, -1 do
    ---@type any[]
    local row = { y }
    for x = 1, size do
      local letters = label({ x, y })
      header[x + 1], row[x + 1] = tostring(x), letters == "" and "." or letters
    end
    table.insert(rows, row)
  end
  return text.table(header, rows)
end

---@class moonlab.logic.Cave
---@field size integer The squares along a side.
---@field pits moonlab.logic.Square[]
---@field wumpus moonlab.logic.Square
---@field gold moonlab.logic.Square
local Cave = kinds.define("logic.Cave", function(cave)
  return M.draw(cave.size, function(square)
    return M.contents(cave, square)
  end)
end)

---@param caller string
---@param size integer
---@param square any
---@return moonlab.logic.Square
local function checked_square(caller, size, square)
  if not (options.list(options.integer(1, size)).accepts(square) and #square == 2) then
    local shown = require("moonlab.support.show").brief(square)
    errors.raise("%s: %s is no square of this cave. Write { x, y }, each from 1 to %d.", caller, shown, size)
  end
  return { math.tointeger(square[1]), math.tointeger(square[2]) }
end

---What is felt in a square: a breeze beside a pit, a stench at or beside the wumpus, and a glitter at the gold.
---@param x integer
---@param y integer
---@return { breeze: boolean, stench: boolean, glitter: boolean }
function Cave:percepts(x, y)
  local square = checked_square("Cave:percepts", self.size, { x, y })
  return {
    breeze = has_pit_at(self, square, 1),
    stench = distance(self.wumpus, square) <= 1,
    glitter = distance(self.gold, square) == 0,
  }
end

---@param letter string
---@param squares moonlab.logic.Square[]
---@return string
local function any_of(letter, squares)
  local symbols = {}
  for i, square in ipairs(squares) do
    symbols[i] = letter .. M.name(square)
  end
  return table.concat(symbols, " | ")
end

---What is known after a visit to a square, with the rules that give its percepts their meaning.
---@param cave moonlab.logic.Cave
---@param square moonlab.logic.Square
---@return string[]
function M.learned_at(cave, square)
  local name, near, felt = M.name(square), M.neighbours(cave.size, square), cave:percepts(square[1], square[2])
  local contents = M.contents(cave, square)
  return {
    ("B%s <=> %s"):format(name, any_of("P", near)),
    ("S%s <=> W%s | %s"):format(name, name, any_of("W", near)),
    (felt.breeze and "B" or "~B") .. name,
    (felt.stench and "S" or "~S") .. name,
    (contents:find("P") and "P" or "~P") .. name,
    (contents:find("W") and "W" or "~W") .. name,
  }
end

---The sentences that an agent knows once it has been in these squares. The first two say that there is one wumpus.
---@param visited moonlab.logic.Square[] The squares, each as `{ x, y }`.
---@return string[]
function Cave:knowledge(visited)
  local squares, pairs_of_squares = M.squares(self.size), {}
  for i, one in ipairs(squares) do
    for k = i + 1, #squares do
      table.insert(pairs_of_squares, ("(~W%s | ~W%s)"):format(M.name(one), M.name(squares[k])))
    end
  end
  local knowledge = { any_of("W", squares), table.concat(pairs_of_squares, " & ") }
  for _, square in ipairs(options.argument("Cave:knowledge", "the squares", visited, options.list(options.any()))) do
    local learned = M.learned_at(self, checked_square("Cave:knowledge", self.size, square))
    table.move(learned, 1, #learned, #knowledge + 1, knowledge)
  end
  return knowledge
end

---@param size integer
---@param chosen table
---@return table
local function drawn(size, chosen)
  local _ <close> = chosen.seed and generator.borrow()
  if chosen.seed then
    generator.seed(chosen.seed)
  end
  local squares, cave = M.squares(size), { size = size, pits = {} }
  for i = 2, #squares do
    if core.random() < (chosen.chance or 0.2) then
      table.insert(cave.pits, squares[i])
    end
  end
  cave.wumpus, cave.gold = squares[core.random(2, #squares)], squares[core.random(2, #squares)]
  return cave
end

---@param chosen table
---@return moonlab.logic.Cave
function M.new(chosen)
  local size = chosen.size or TEXTBOOK.size
  local plan = (chosen.size or chosen.seed or chosen.chance) and drawn(size, chosen) or TEXTBOOK
  local cave = { size = size, pits = {} }
  for i, pit in ipairs(chosen.pits or plan.pits) do
    cave.pits[i] = checked_square("logic.wumpus", size, pit)
  end
  cave.wumpus = checked_square("logic.wumpus", size, chosen.wumpus or plan.wumpus)
  cave.gold = checked_square("logic.wumpus", size, chosen.gold or plan.gold)
  if M.contents(cave, { 1, 1 }):find("[PW]") then
    errors.raise("logic.wumpus: the agent starts in { 1, 1 }, so no pit or wumpus can be there.")
  end
  return setmetatable(cave, Cave)
end

return M
