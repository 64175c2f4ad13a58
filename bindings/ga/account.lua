-- A run as text tables.
local genomes = require("moonlab.ga.genomes")
local text = require("moonlab.support.text")

local M = {}

---Each entry of the history is a "generation" event. The breeding of the accounted generation comes
---before it: "member" for each parent, "elite", then "cross" and perhaps "mutate" for each child,
---then "child" with its fitness. Climb and anneal give "start" and "move".
---Steepest ascent also gives each "neighbour" before a move, and "stuck" when none of them helps.
---Differential evolution gives a "trial" for each child, MIMIC each "link" of its tree, and pareto every "front".
---@class moonlab.ga.Event
---@field kind string One of those above.
---@field generation? integer
---@field evaluations? integer So far.
---@field best? number In "generation", the best fitness.
---@field mean? number In "generation", the mean fitness.
---@field genes? any[] In "generation", the best so far; elsewhere, those of the member or child at that step.
---@field member? integer A place in the parents' generation.
---@field child? integer A place in the new generation.
---@field fitness? number|number[]
---@field share? number A member's chance of being a given parent.
---@field parents? integer[] Two members; a child that is not crossed copies the first. In a trial: base, plus, minus.
---@field crossed? boolean False when the child is a copy of its first parent.
---@field cuts? integer[] 3 is after the third gene.
---@field places? integer[] The genes that mutation chose.
---@field place? integer The gene in which a neighbour differs.
---@field value? any What the neighbour has there.
---@field other? integer In a permutation, the place that it swaps with.
---@field weight? number Of a trial's difference.
---@field gene? integer In a link.
---@field depends_on? integer The gene that it is drawn after.
---@field information? number The bits that those two share.
---@field front? integer A member's, from 1.
---@field crowding? number The room around a member in its front.
---@field points? number[] The objectives of each member of the first front, end to end.

local WIDEST_GENES = 60
local MEMBER_COLUMNS = { "member", "genes", "fitness", "front", "crowding", "share", "chosen" }
local CHILD_COLUMNS = { "child", "from", "after crossover", "mutated at", "genes", "fitness" }
local LINK_COLUMNS = { "gene", "depends on", "bits shared" }

---A table of those columns that some row fills, and of those that are always shown.
---@param columns string[]
---@param rows table<string, any>[]
---@param always? table<string, true>
---@return string
local function table_of(columns, rows, always)
  local header, cells = {}, {}
  for _, name in ipairs(columns) do
    local is_filled = always and always[name]
    for _, row in ipairs(rows) do
      is_filled = is_filled or row[name] ~= nil
    end
    if is_filled then
      table.insert(header, name)
    end
  end
  for i, row in ipairs(rows) do
    cells[i] = {}
    for column, name in ipairs(header) do
      cells[i][column] = row[name]
    end
  end
  return text.table(header, cells)
end

---@param fitness number|number[]|nil
---@return number|string|nil
local function fitness_cell(fitness)
  if type(fitness) ~= "table" then
    return fitness
  end
  local words = {}
  for i, value in ipairs(fitness) do
    words[i] = text.number(value)
  end
  return table.concat(words, "; ")
end

---@param genome moonlab.ga.Genome
---@param events moonlab.ga.Event[] Those of one generation's making.
---@param generation integer Which.
---@return string
local function making(genome, events, generation)
  local members, children, links, times_chosen = {}, {}, {}, {}
  for _, event in ipairs(events) do
    local genes = event.genes and text.cut(genomes.text(genome, event.genes, event.cuts), WIDEST_GENES)
    if event.child and not children[event.child] then
      children[event.child] = { child = event.child }
    end
    local child = children[event.child]
    if event.kind == "member" then
      local row = { member = event.member, genes = genes, fitness = fitness_cell(event.fitness) }
      row.front, row.crowding = event.front, event.crowding
      row.share = event.share and ("%5.1f%%"):format(100 * event.share)
      members[event.member] = row
    elseif event.kind == "link" then
      table.insert(links, { event.gene, event.depends_on, event.information })
    elseif event.kind == "elite" then
      local member = members[event.member]
      child.from, child.genes, child.fitness = "elite " .. event.member, member.genes, member.fitness
    elseif event.kind == "cross" then
      local first, second = table.unpack(event.parents)
      times_chosen[first] = (times_chosen[first] or 0) + 1
      child.from = event.crossed and first .. " x " .. second or "copy of " .. first
      child["after crossover"] = genes
    elseif event.kind == "trial" then
      local base, plus, minus = table.unpack(event.parents)
      child.from = ("#%d + %s (#%d - #%d)"):format(base, text.number(event.weight, 2), plus, minus)
    elseif event.kind == "mutate" then
      child["mutated at"] = event.places and text.cut(table.concat(event.places, " "), WIDEST_GENES)
    else
      child.genes, child.fitness = genes, fitness_cell(event.fitness)
    end
  end
  local was_bred, always_shown = next(times_chosen) ~= nil, {}
  if was_bred then
    always_shown["mutated at"] = true
    for i, member in ipairs(members) do
      member.chosen = times_chosen[i] or 0
    end
  end
  local parts = {}
  if members[1] then
    table.insert(parts, ("Generation %d\n%s"):format(generation - 1, table_of(MEMBER_COLUMNS, members)))
  end
  if links[1] then
    table.insert(parts, "Its tree\n" .. text.table(LINK_COLUMNS, links))
  end
  local made = table_of(CHILD_COLUMNS, children, always_shown)
  table.insert(parts, ("%s generation %d\n%s"):format(was_bred and "Breeding" or "Making", generation, made))
  return table.concat(parts, "\n\n")
end

local HISTORY_COLUMNS =
  { "evaluations", "best", "mean", "worst", "front", "diversity", "temperature", "sigma", "nodes" }

---@param result moonlab.ga.Result|moonlab.ga.Front
---@return string
function M.text(result)
  if not result.generations then
    return table_of(HISTORY_COLUMNS, result.history)
  end
  local parts, events = {}, {}
  for _, event in ipairs(result.trace or {}) do
    if event.kind == "generation" and #events > 0 then
      table.insert(parts, making(result.genome, events, event.generation))
      events = {}
    elseif event.kind ~= "generation" and event.kind ~= "front" then
      table.insert(events, event)
    end
  end
  table.insert(parts, table_of({ "generation", table.unpack(HISTORY_COLUMNS) }, result.history))
  return table.concat(parts, "\n\n")
end

return M
