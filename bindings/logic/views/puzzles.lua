-- The pictures of the wumpus world, and of knights and knaves.
local caves = require("moonlab.logic.puzzles.cave")
local graphs = require("moonlab.logic.views.graphs")
local grids = require("moonlab.logic.views.grids")
local palette = require("moonlab.plot.palette")

local M = {}

local GOLD, UNKNOWN, MOST_SOLUTIONS = palette.tint(palette.ORANGE, 0.5), palette.RULE, 32
local WORDS = { P = "pit", W = "wumpus", G = "gold" }

---@param size integer
---@param look fun(square: moonlab.logic.Square): integer, string, string
---@return table picture
local function cave_picture(size, look)
  local picture = { form = "cells", columns = size, rows = size, column_names = {}, row_names = {}, width = 320 }
  for i = 1, size do
    picture.column_names[i], picture.row_names[i] = tostring(i), tostring(size + 1 - i)
  end
  function picture.cell(column, row)
    return look({ column, size + 1 - row })
  end
  function picture.text()
    return caves.draw(size, function(square)
      local _, first, second = look(square)
      return first .. (second ~= "" and (first ~= "" and ": " or "") .. second or "")
    end)
  end
  return picture
end

---@param cave moonlab.logic.Cave
---@param square moonlab.logic.Square
---@return string?
local function felt_in(cave, square)
  local percepts = cave:percepts(square[1], square[2])
  local words = (percepts.breeze and "breeze " or "") .. (percepts.stench and "stench " or "")
  return words ~= "" and words:sub(1, -2) or nil
end

---@param letters string
---@return string
local function in_words(letters)
  return (letters:gsub(".", "%0 "):gsub("%u", WORDS):gsub(" $", ""))
end

---@param cave moonlab.logic.Cave
---@return table picture
local function whole_cave(cave)
  return cave_picture(cave.size, function(square)
    local letters = caves.contents(cave, square)
    local colour = letters:find("[PW]") and graphs.FALSE or (letters == "G" and GOLD or palette.PAPER)
    return colour, in_words(letters), felt_in(cave, square) or ""
  end)
end

---What the agent knows after so many steps.
---@param run moonlab.logic.Exploration
---@param last integer
---@return table picture
function M.knowledge(run, last)
  local cave, visited, proved, here, is_shot = run.cave, {}, {}, "", false
  for index = 1, last do
    local step = run.steps[index]
    here, is_shot = caves.name(step.route[#step.route]), is_shot or step.action == "shoot"
    visited[here] = true
    for _, literal in ipairs(step.proved) do
      proved[literal] = true
    end
  end
  return cave_picture(cave.size, function(square)
    local name, letters = caves.name(square), caves.contents(cave, square)
    if name == here and last == #run.steps and run.status == "dead" then
      return graphs.FALSE, in_words(letters), "the agent died"
    elseif visited[name] then
      local label = name == here and "agent" or (letters:find("G") and "gold" or "")
      return name == here and graphs.CHOSEN or palette.PAPER, label, felt_in(cave, square) or ""
    elseif proved["P" .. name] or (proved["W" .. name] and not is_shot) then
      return graphs.FALSE, proved["P" .. name] and "pit" or "wumpus", ""
    elseif proved["~P" .. name] and (proved["~W" .. name] or is_shot) then
      return graphs.TRUE, "safe", ""
    end
    return UNKNOWN, "?", proved["~P" .. name] and "no pit" or (proved["~W" .. name] and "no wumpus" or "")
  end)
end

---@param island moonlab.logic.Island
---@return table picture
local function solutions(island)
  local shown = math.min(#island.solutions, MOST_SOLUTIONS)
  local picture = { form = "cells", columns = #island.people, rows = math.max(shown, 1), column_names = island.people }
  picture.title, picture.keys = tostring(island):match("[^:\n]*"), grids.keys("knight", "knave")
  function picture.cell(column, row)
    if shown == 0 then
      return UNKNOWN, "?"
    end
    local is_knight = island.solutions[row][island.people[column]]
    return is_knight and graphs.TRUE or graphs.FALSE, is_knight and "knight" or "knave"
  end
  return picture
end

M.VIEWS = {
  Cave = { { "cave", whole_cave } },
  Island = { { "solutions", solutions } },
  Exploration = {
    {
      "knowledge",
      function(run)
        local picture = M.knowledge(run, #run.steps)
        picture.title, picture.heading = tostring(run), "The wumpus world"
        return picture
      end,
    },
  },
}

return M
