-- Reads the trace of steepest ascent as the candidates that it visited.
local genomes = require("moonlab.ga.genomes")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---A candidate that the climb visited, with its neighbours.
---@class moonlab.ga.Visit
---@field genes any[]
---@field fitness number
---@field is_start boolean
---@field neighbours moonlab.ga.Event[] Those that were scored.
---@field best? number The fitness of the best of them.
---@field ties integer How many have it.
---@field taken? moonlab.ga.Event The one that it moved to.
---@field is_stuck? boolean

---@param visit moonlab.ga.Visit
---@param genes any[] After the move.
---@return moonlab.ga.Event?
local function neighbour_with(visit, genes)
  for _, neighbour in ipairs(visit.neighbours) do
    local value = neighbour.other and visit.genes[neighbour.other] or neighbour.value
    if genes[neighbour.place] == value then
      return neighbour
    end
  end
  return nil
end

---@param result moonlab.ga.Result With a trace.
---@return moonlab.ga.Visit[]
function M.visits(result)
  local visits, sign = {}, result.minimize and -1 or 1
  for _, event in ipairs(result.trace) do
    local visit = visits[#visits]
    if event.kind == "start" or event.kind == "move" then
      if event.kind == "move" then
        visit.taken = neighbour_with(visit, event.genes)
      end
      visit = { genes = event.genes, fitness = event.fitness, neighbours = {}, ties = 0 }
      visit.is_start = event.kind == "start"
      table.insert(visits, visit)
    elseif event.kind == "neighbour" then
      table.insert(visit.neighbours, event)
      if not visit.best or sign * event.fitness > sign * visit.best then
        visit.best, visit.ties = event.fitness, 0
      end
      visit.ties = visit.ties + (event.fitness == visit.best and 1 or 0)
    elseif event.kind == "stuck" then
      visit.is_stuck = true
    end
  end
  return visits
end

---What the walk does next, such as "set gene 2 to 5".
---@param visit moonlab.ga.Visit
---@return string
function M.move_text(visit)
  local taken = visit.taken
  if not taken then
    return visit.is_stuck and "stuck" or "end"
  elseif taken.other then
    return ("swap genes %d and %d"):format(taken.place, taken.other)
  end
  return ("set gene %d to %s"):format(taken.place, show.brief(taken.value))
end

---@param result moonlab.ga.Result With a trace.
---@return string
function M.text(result)
  local rows = {}
  for i, visit in ipairs(M.visits(result)) do
    local genes = text.cut(genomes.text(result.genome, visit.genes), 60)
    rows[i] = { visit.is_start and "start" or "", genes, visit.fitness, visit.best, visit.best and visit.ties }
    rows[i][6] = M.move_text(visit)
  end
  return text.table({ "", "genes", "fitness", "best neighbour", "ties", "then" }, rows)
end

return M
