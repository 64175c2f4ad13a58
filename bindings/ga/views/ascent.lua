-- Steepest ascent: a board with the fitness of every neighbour on it, and the boards that it passed.
local ascent = require("moonlab.ga.ascent")
local genomes = require("moonlab.ga.genomes")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local LARGEST_BOARD, ROWS, IN_A_ROW = 32, 10, 5
local HERE, BEST, TAKEN = palette.INK, palette.tint(palette.ORANGE, 0.45), palette.tint(palette.GREEN, 0.5)
local KEYS = { { name = "best neighbours", colour = BEST }, { name = "the move", colour = TAKEN } }

---What each row of the board stands for: a gene's value, or in a permutation the other place of a swap.
---@param genome moonlab.ga.Genome
---@return any[]? values Nil when they are too many to draw.
local function values_of(genome)
  local function extreme(bounds, choose)
    return type(bounds) == "table" and choose(table.unpack(bounds)) or bounds
  end
  if genome.length > LARGEST_BOARD then
    return nil
  elseif genome.alphabet then
    return #genome.alphabet <= LARGEST_BOARD and genome.alphabet or nil
  end
  local low, high, values = 0, 1, {}
  if genome.kind ~= "bits" then
    low, high = extreme(genome.low or 1, math.min), extreme(genome.high or genome.length, math.max)
  end
  if high + 0.0 - low >= LARGEST_BOARD then
    return nil
  end
  for value = low, high do
    table.insert(values, value)
  end
  return values
end

---A column for each gene and a row for each value. A swap stands where it would take each of its two genes.
---@param result table
---@param visit moonlab.ga.Visit
---@return table? picture
local function board(result, visit)
  local values = values_of(result.genome)
  if not values then
    return nil
  end
  local found, names, piece = {}, {}, result.problem.piece or "●"
  for place in ipairs(visit.genes) do
    found[place] = {}
  end
  for _, neighbour in ipairs(visit.neighbours) do
    if neighbour.other then
      found[neighbour.place][visit.genes[neighbour.other]] = neighbour
      found[neighbour.other][visit.genes[neighbour.place]] = neighbour
    else
      found[neighbour.place][neighbour.value] = neighbour
    end
  end
  for row, value in ipairs(values) do
    names[row] = nodes.words(value)
  end
  local picture = { form = "cells", columns = #visit.genes, rows = #values, largest = 40, keys = KEYS }
  picture.column_names, picture.row_names = nodes.counting(#visit.genes), names
  picture.width, picture.height = 40 * LARGEST_BOARD, 40 * LARGEST_BOARD
  function picture.cell(column, row)
    local neighbour = found[column][values[row]]
    if visit.genes[column] == values[row] then
      return HERE, piece
    elseif not neighbour then
      return palette.PAPER, ""
    end
    local colour = palette.PAPER
    if neighbour == visit.taken then
      colour = TAKEN
    elseif neighbour.fitness == visit.best then
      colour = BEST
    end
    return colour, nodes.number(neighbour.fitness)
  end
  if visit.neighbours[1] then
    local ending = visit.neighbours[1].other and ", by a swap." or "."
    picture.note = "A number is the fitness if its column's gene moved to that row" .. ending
  end
  return picture
end

---@param result table
---@param visit moonlab.ga.Visit
---@return moonlab.plot.Node
local function node_of(result, visit)
  local node = nodes.of_state(visit.genes, result.problem.show or function(genes)
    return genomes.text(result.genome, genes)
  end)
  nodes.annotate(node, "fitness " .. nodes.number(visit.fitness))
  return node
end

---@param result table
---@param visit moonlab.ga.Visit
---@return string
local function sentence_for(result, visit)
  local here = ("%s fitness is %s."):format(visit.is_start and "At this start the" or "The", text.number(visit.fitness))
  if not (visit.taken or visit.is_stuck) then
    return here .. (result.reason == "target" and " The target is reached." or " The run ends here.")
  end
  local best = (" The best of %s has %s"):format(text.count(#visit.neighbours, "neighbour"), text.number(visit.best))
  if visit.is_stuck then
    return here .. best .. ", which is no better. The climb is stuck."
  end
  local lot = visit.ties > 1 and (", and %d tie, so lots are drawn"):format(visit.ties) or ""
  local verb = visit.best == visit.fitness and "It moves sideways" or "The move"
  return ("%s%s%s. %s: %s."):format(here, best, lot, verb, ascent.move_text(visit))
end

---@param result table With a trace.
---@return integer?
---@return function
function M.steps(result)
  local visits = ascent.visits(result)
  return #visits > 0 and #visits or nil,
    function(step)
      local visit, rows = visits[step], {}
      for i = math.max(1, step - ROWS + 1), step do
        table.insert(rows, { i, visits[i].fitness, visits[i].best, ascent.move_text(visits[i]), marked = i == step })
      end
      return {
        sentence = sentence_for(result, visit),
        picture = board(result, visit) or { form = "graph", nodes = { node_of(result, visit) }, edges = {} },
        header = { "step", "fitness", "best", "then" },
        rows = rows,
      }
    end
end

---@param boards moonlab.plot.Node[]
---@return string text As many in a row as a terminal holds.
local function side_by_side(boards)
  local lines, first, used = {}, 0, 0
  for _, node in ipairs(boards) do
    local width = 0
    for _, line in ipairs(node.lines) do
      width = math.max(width, text.width(line) + 4)
    end
    if used > 0 and used + width > 84 then
      table.insert(lines, "")
      first, used = #lines, 0
    end
    for i, line in ipairs(node.lines) do
      lines[first + i] = text.pad(lines[first + i] or "", used) .. line
    end
    used = used + width
  end
  return table.concat(lines, "\n")
end

---The boards of the first climb, from its start to where it ended.
---@param result table
---@param settings table
---@return table? picture
function M.boards(result, settings)
  if not (result.steepest and result.trace) then
    return nil
  end
  local visits = ascent.visits(result)
  local picture = { form = "graph", nodes = {}, edges = {}, title = "Steepest ascent" }
  for i, visit in ipairs(visits) do
    if i > settings.nodes or (i > 1 and visit.is_start) then
      picture.note = visit.is_start and "The first climb only." or nodes.cut_note(settings.nodes)
      break
    end
    local node, row, place = node_of(result, visit), (i - 1) // IN_A_ROW, (i - 1) % IN_A_ROW
    node.at = { row % 2 == 0 and place or IN_A_ROW - 1 - place, -row } -- every other row runs back
    node.fill = visit.is_stuck and palette.tint(palette.RED) or nil
    picture.nodes[i] = node
    if i > 1 then
      table.insert(picture.edges, { from = i - 1, to = i })
    end
  end
  picture.text = side_by_side(picture.nodes)
  return visits[1] and picture
end

return M
