-- The growth of a tree, node by node.
local errors = require("moonlab.support.errors")
local gains = require("moonlab.tree.gains")
local splits = require("moonlab.tree.splits")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.tree.Event
---@field kind "split"|"leaf"|"prune"|"raise" What was done to the node.
---@field path string[] The conditions that led to the node as it grew.
---@field depth integer Of the node.
---@field weight? number Split and leaf: its rows.
---@field counts? table<any, number> Split and leaf: those of each class.
---@field errors? number Split and leaf: those not of the majority.
---@field deviation? number Split and leaf, in regression.
---@field prediction? any Split and leaf: their majority or mean.
---@field gains? table<string, number> Split and leaf: of the candidates.
---@field candidates? moonlab.tree.Candidate[] Split and leaf: the same in full, in the columns' order.
---@field attribute? string Split: the one chosen. Prune and raise: the one whose test goes.
---@field threshold? number Split, on a number.
---@field gain? number Split: of the one chosen.
---@field reason? "pure"|"empty"|"depth"|"few"|"no_split"|"low_gain" Leaf: why it is one.
---@field branch? string Raise: the condition whose subtree moves up.
---@field measure? string Prune and raise: what `before` and `after` count.
---@field before? number Prune and raise: with the test.
---@field after? number Prune and raise: without it.
---@field chi_square? number Prune by `significance`.
---@field p_value? number Prune by `significance`.

---@param parts moonlab.tree.Parts
---@param raw table[]
---@return moonlab.tree.Event[]
function M.events(parts, raw)
  local trace = { cut = rawget(raw, "cut") }
  local places = { [0] = { path = { conditions = {}, keys = {} }, depth = 0 } }
  local event, place = {}, places[0]
  for _, step in ipairs(raw) do
    if step.kind == "node" then
      place = places[step.node]
      event = { path = place.path.conditions, depth = place.depth, candidates = {} }
      splits.summarise(parts, step, place.parent, event)
    elseif step.kind == "candidate" then
      table.insert(event.candidates, gains.candidate(parts, step))
    elseif step.kind == "split" or step.kind == "leaf" then
      event.kind, event.reason, event.gains = step.kind, step.reason, gains.by_name(event.candidates)
      trace[#trace + 1] = event
    else
      local at, child = places[step.node], places[step.child]
      step.path, step.depth, step.attribute = at.path.conditions, at.depth, at.attribute
      if child then
        step.branch, at.attribute = child.condition, child.attribute
      end
      step.node, step.child = nil, nil
      trace[#trace + 1] = step
    end
    if step.kind == "split" then
      place.attribute = parts.schema.inputs[step.column + 1].name
      event.attribute, event.threshold, event.gain = place.attribute, step.threshold, step.gain
      for i, edge in ipairs(splits.edges(parts, step)) do
        local path = splits.extend(place.path, place.attribute, edge)
        places[step.first_child + i - 1] =
          { path = path, depth = place.depth + 1, parent = event, condition = edge.condition }
      end
    end
  end
  return trace
end

local REASONS = {
  pure = "all agree",
  empty = "no rows, so as its parent",
  depth = "at the depth limit",
  few = "too few rows to split",
  no_split = "no test is left that helps",
  low_gain = "the gain is below min_gain",
}

---@param tree moonlab.tree.Tree
---@param event moonlab.tree.Event
---@return string
local function rows_of(tree, event)
  local words = {}
  for _, class in ipairs(tree.parts.classes or {}) do
    if (rawget(event.counts, class) or 0) > 0 then
      words[#words + 1] = splits.rows(event.counts[class]) .. " " .. splits.word(class)
    end
  end
  if event.deviation and event.weight > 0 then
    words = { "mean " .. text.number(event.prediction), "sd " .. text.number(event.deviation) }
  end
  local rows = splits.rows(event.weight) .. (event.weight == 1 and " row" or " rows")
  return #words > 0 and ("%s (%s)"):format(rows, table.concat(words, ", ")) or rows
end

---@param event moonlab.tree.Event
---@return string
local function pruning(event)
  local name = splits.word(event.attribute)
  local done = event.branch and ("the branch %s replaces the test of %s"):format(event.branch, name)
    or ("the test of %s is pruned"):format(name)
  if event.p_value then
    return ("%s (χ² %s, p = %s)"):format(done, text.number(event.chi_square), text.number(event.p_value))
  end
  local before, after = text.number(event.before), text.number(event.after)
  return ("%s (%s %s with it, %s without)"):format(done, event.measure, before, after)
end

---@param tree moonlab.tree.Tree
---@return string
function M.table(tree)
  if not tree.trace then
    errors.raise("table: this tree has no trace. Grow it with { trace = true }.")
  end
  local lines = {}
  for i, event in ipairs(tree.trace) do
    local heading = ("%d. %s: "):format(i, #event.path > 0 and table.concat(event.path, " and ") or "The root")
    if event.kind == "split" then
      local candidates = gains.table(event.candidates, event.attribute):gsub("\n", "\n     ")
      local name = splits.word(event.attribute)
      lines[i] = ("%s%s; test %s\n     %s"):format(heading, rows_of(tree, event), name, candidates)
    elseif event.kind == "leaf" then
      local answer = splits.answer(tree.parts, event.prediction)
      lines[i] = ("%s%s; leaf %s (%s)"):format(heading, rows_of(tree, event), answer, REASONS[event.reason])
    else
      lines[i] = heading .. pruning(event)
    end
  end
  if rawget(tree.trace, "cut") then
    table.insert(lines, "... the trace was cut at its limit.")
  end
  return table.concat(lines, "\n")
end

return M
