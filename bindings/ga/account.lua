-- A run as text tables.
local genomes = require("moonlab.ga.genomes")
local text = require("moonlab.support.text")

local M = {}

---Each entry of the history is a "generation" event. The breeding of the accounted generation comes
---before it: "member" for each parent, "elite", then "cross" and perhaps "mutate" for each child,
---then "child" with its fitness. Climb and anneal give "start" and "move".
---Steepest ascent also gives each "neighbour" before a move, and "stuck" when none of them helps.
---@class moonlab.ga.Event
---@field kind "generation"|"member"|"elite"|"cross"|"mutate"|"child"|"start"|"move"|"neighbour"|"stuck"
---@field generation? integer
---@field evaluations? integer So far.
---@field best? number
---@field mean? number
---@field genes? any[] In "generation", the best so far; elsewhere, those of the member or child at that step.
---@field member? integer A place in the parents' generation.
---@field child? integer A place in the new generation.
---@field fitness? number
---@field share? number A member's chance of being a given parent.
---@field parents? integer[] Two members; a child that is not crossed copies the first.
---@field crossed? boolean
---@field cuts? integer[] 3 is after the third gene.
---@field places? integer[] The genes that mutation chose.
---@field place? integer The gene in which a neighbour differs.
---@field value? any What the neighbour has there.
---@field other? integer In a permutation, the place that it swaps with.

local WIDEST_GENES = 60
local MEMBER_COLUMNS = { "member", "genes", "fitness", "share", "chosen" }
local CHILD_COLUMNS = { "child", "from", "after crossover", "mutated at", "genes", "fitness" }

---@param genome moonlab.ga.Genome
---@param events moonlab.ga.Event[] Those of one breeding.
---@return string
local function breeding(genome, events)
  local members, children, chosen = {}, {}, {}
  for _, event in ipairs(events) do
    local genes = event.genes and text.cut(genomes.text(genome, event.genes, event.cuts), WIDEST_GENES)
    local child = children[event.child]
    if event.kind == "member" then
      local share = event.share and ("%5.1f%%"):format(100 * event.share)
      members[event.member] = { event.member, genes, event.fitness, share }
    elseif event.kind == "elite" then
      local member = members[event.member]
      children[event.child] = { event.child, "elite " .. event.member, nil, nil, member[2], member[3] }
    elseif event.kind == "cross" then
      local first, second = table.unpack(event.parents)
      chosen[first] = (chosen[first] or 0) + 1
      children[event.child] = { event.child, event.crossed and first .. " x " .. second or "copy of " .. first, genes }
    elseif event.kind == "mutate" then
      child[4] = event.places and text.cut(table.concat(event.places, " "), WIDEST_GENES)
    else
      child[5], child[6] = genes, event.fitness
    end
  end
  for i, member in ipairs(members) do
    member[5] = chosen[i] or 0
  end
  local generation = events[1].generation
  return ("Generation %d\n%s\n\nBreeding generation %d\n%s"):format(
    generation,
    text.table(MEMBER_COLUMNS, members),
    generation + 1,
    text.table(CHILD_COLUMNS, children)
  )
end

---@param result moonlab.ga.Result
---@return string[]
local function history_columns(result)
  if result.generations then
    return { "generation", "evaluations", "best", "mean", "worst", "diversity" }
  end
  return { "evaluations", "best", "mean", result.history[#result.history].temperature and "temperature" }
end

---@param result moonlab.ga.Result
---@return string
function M.text(result)
  local parts, events = {}, {}
  for _, event in ipairs(result.generations and result.trace or {}) do
    if event.kind ~= "generation" then
      events[#events + 1] = event
    elseif #events > 0 then
      parts[#parts + 1], events = breeding(result.genome, events), {}
    end
  end
  local columns, rows = history_columns(result), {}
  for i, record in ipairs(result.history) do
    rows[i] = {}
    for c, name in ipairs(columns) do
      rows[i][c] = record[name]
    end
  end
  parts[#parts + 1] = text.table(columns, rows)
  return table.concat(parts, "\n\n")
end

return M
