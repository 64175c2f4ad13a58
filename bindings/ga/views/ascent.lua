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
---@param stand moonlab.ga.Stand
---@return table? picture
local function board(result, stand)
  local values = values_of(result.genome)
  if not values then
    return nil
  end
  local found, names, piece = {}, {}, result.problem.piece or "●"
  for place in ipairs(stand.genes) do
    found[place] = {}
  end
  for _, neighbour in ipairs(stand.neighbours) do
    if neighbour.other then
      found[neighbour.place][stand.genes[neighbour.other]] = neighbour
      found[neighbour.other][stand.genes[neighbour.place]] = neighbour
    else
      found[neighbour.place][neighbour.value] = neighbour
    end
  end
  for row, value in ipairs(values) do
    names[row] = nodes.words(value)
  end
  local picture = { form = "cells", columns = #stand.genes, rows = #values, largest = 40, keys = KEYS }
  picture.column_names, picture.row_names = nodes.counting(#stand.genes), names
  picture.width, picture.height = 40 * LARGEST_BOARD, 40 * LARGEST_BOARD
  function picture.cell(column, row)
    local neighbour = found[column][values[row]]
    if stand.genes[column] == values[row] then
      return HERE, piece
    elseif not neighbour then
      return palette.PAPER, ""
    end
    local colour = neighbour == stand.taken and TAKEN or neighbour.fitness == stand.best and BEST or palette.PAPER
    return colour, nodes.number(neighbour.fitness)
  end
  picture.note = stand.neighbours[1] and "A number is the fitness if its column's gene moved to that row"
  picture.note = picture.note and picture.note .. (stand.neighbours[1].other and ", by a swap." or ".")
  return picture
end

---@param result table
---@param stand moonlab.ga.Stand
---@return moonlab.plot.Node
local function node_of(result, stand)
  local node = nodes.of_state(stand.genes, result.problem.show or function(genes)
    return genomes.text(result.genome, genes)
  end)
  nodes.annotate(node, "fitness " .. nodes.number(stand.fitness))
  return node
end

---@param result table
---@param stand moonlab.ga.Stand
---@return string
local function sentence_for(result, stand)
  local here = ("%s fitness is %s."):format(stand.is_start and "At this start the" or "The", text.number(stand.fitness))
  if not (stand.taken or stand.is_stuck) then
    return here .. (result.reason == "target" and " The target is reached." or " The run ends here.")
  end
  local best = (" The best of %s has %s"):format(text.count(#stand.neighbours, "neighbour"), text.number(stand.best))
  if stand.is_stuck then
    return here .. best .. ", which is no better. The climb is stuck."
  end
  local lot = stand.ties > 1 and (", and %d tie, so lots are drawn"):format(stand.ties) or ""
  local verb = stand.best == stand.fitness and "It moves sideways" or "The move"
  return ("%s%s%s. %s: %s."):format(here, best, lot, verb, ascent.move_text(stand))
end

---@param result table With a trace.
---@return integer?
---@return function
function M.steps(result)
  local stands = ascent.stands(result)
  return #stands > 0 and #stands or nil,
    function(step)
      local stand, rows = stands[step], {}
      for i = math.max(1, step - ROWS + 1), step do
        table.insert(rows, { i, stands[i].fitness, stands[i].best, ascent.move_text(stands[i]), marked = i == step })
      end
      return {
        sentence = sentence_for(result, stand),
        picture = board(result, stand) or { form = "graph", nodes = { node_of(result, stand) }, edges = {} },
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
  local stands = result.steepest and result.trace and ascent.stands(result) or {}
  local picture = { form = "graph", nodes = {}, edges = {}, title = "Steepest ascent" }
  for i, stand in ipairs(stands) do
    if i > settings.nodes or (i > 1 and stand.is_start) then
      picture.note = stand.is_start and "The first climb only." or nodes.cut_note(settings.nodes)
      break
    end
    local node, row, place = node_of(result, stand), (i - 1) // IN_A_ROW, (i - 1) % IN_A_ROW
    node.at = { row % 2 == 0 and place or IN_A_ROW - 1 - place, -row } -- every other row runs back
    node.fill = stand.is_stuck and palette.tint(palette.RED) or nil
    picture.nodes[i], picture.edges[i - 1] = node, i > 1 and { from = i - 1, to = i } or nil
  end
  picture.text = side_by_side(picture.nodes)
  return stands[1] and picture
end

return M
