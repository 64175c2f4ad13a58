-- Reads the trace of steepest ascent as the candidates that it stood on.
local genomes = require("moonlab.ga.genomes")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.ga.Stand
---@field genes any[]
---@field fitness number
---@field is_start boolean
---@field neighbours moonlab.ga.Event[] Those that were scored.
---@field best? number The fitness of the best of them.
---@field ties integer How many have it.
---@field taken? moonlab.ga.Event The one that it moved to.
---@field is_stuck? boolean

---@param stand moonlab.ga.Stand
---@param genes any[] After the move.
---@return moonlab.ga.Event?
local function neighbour_with(stand, genes)
  for _, neighbour in ipairs(stand.neighbours) do
    local value = neighbour.other and stand.genes[neighbour.other] or neighbour.value
    if genes[neighbour.place] == value then
      return neighbour
    end
  end
  return nil
end

---@param result moonlab.ga.Result With a trace.
---@return moonlab.ga.Stand[]
function M.stands(result)
  local stands, sign = {}, result.minimize and -1 or 1
  for _, event in ipairs(result.trace) do
    local stand = stands[#stands]
    if event.kind == "start" or event.kind == "move" then
      if event.kind == "move" then
        stand.taken = neighbour_with(stand, event.genes)
      end
      stand = { genes = event.genes, fitness = event.fitness, neighbours = {}, ties = 0 }
      stand.is_start = event.kind == "start"
      table.insert(stands, stand)
    elseif event.kind == "neighbour" then
      table.insert(stand.neighbours, event)
      if not stand.best or sign * event.fitness > sign * stand.best then
        stand.best, stand.ties = event.fitness, 0
      end
      stand.ties = stand.ties + (event.fitness == stand.best and 1 or 0)
    elseif event.kind == "stuck" then
      stand.is_stuck = true
    end
  end
  return stands
end

---What the walk does next, such as "set gene 2 to 5".
---@param stand moonlab.ga.Stand
---@return string
function M.move_text(stand)
  local taken = stand.taken
  if not taken then
    return stand.is_stuck and "stuck" or "end"
  elseif taken.other then
    return ("swap genes %d and %d"):format(taken.place, taken.other)
  end
  return ("set gene %d to %s"):format(taken.place, show.brief(taken.value))
end

---@param result moonlab.ga.Result With a trace.
---@return string
function M.text(result)
  local rows = {}
  for i, stand in ipairs(M.stands(result)) do
    local genes = text.cut(genomes.text(result.genome, stand.genes), 60)
    rows[i] = { stand.is_start and "start" or "", genes, stand.fitness, stand.best, stand.best and stand.ties }
    rows[i][6] = M.move_text(stand)
  end
  return text.table({ "", "genes", "fitness", "best neighbour", "ties", "then" }, rows)
end

return M
