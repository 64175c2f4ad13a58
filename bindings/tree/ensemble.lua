-- What the models of many trees have in common.
local Tree = require("moonlab.tree.tree")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

local MOST_SHOWN = 10

---@class moonlab.tree.Ensemble: moonlab.tree.Model
---@field trees moonlab.tree.Tree[] Its members.
---@field size integer The nodes of all its trees.
---@field leaves integer Of all its trees.
---@field depth integer Of the deepest.

---@param parts moonlab.tree.Parts
---@return table ensemble With no metatable yet.
function M.new(parts)
  local ensemble = model.new(parts)
  ensemble.size, ensemble.leaves, ensemble.depth = 0, 0, 0
  for index = 1, native.count(parts.trees) do
    local size, leaves, depth = native.measure(parts.trees, index)
    ensemble.size, ensemble.leaves = ensemble.size + size, ensemble.leaves + leaves
    ensemble.depth = math.max(ensemble.depth, depth)
  end
  return ensemble
end

---@param ensemble moonlab.tree.Ensemble
---@param title string
---@param ... string Lines of its own.
---@return string
function M.report(ensemble, title, ...)
  local headline = ("%s of %s for %s: %s, depth up to %d%s"):format(
    title,
    text.count(native.count(ensemble.parts.trees), "tree"),
    ensemble.target,
    text.count(ensemble.leaves, "leaf", "leaves"),
    ensemble.depth,
    model.remarks(ensemble)
  )
  local lines = { headline, ... }
  table.insert(lines, model.ranking(ensemble.importances, "importance", MOST_SHOWN))
  if #ensemble.attributes > MOST_SHOWN then
    table.insert(lines, ("... %s more in .importances"):format(text.number(#ensemble.attributes - MOST_SHOWN)))
  end
  return table.concat(lines, "\n")
end

---A member's counts are those of its own draw or weighing of the rows, so it does not keep the dataset.
---@param ensemble moonlab.tree.Ensemble
---@return moonlab.tree.Tree[]
local function members(ensemble)
  local parts, trees = options.merge(ensemble.parts), {}
  parts.data = nil
  if parts.tree_schema then
    parts.schema, parts.order, parts.classes = parts.tree_schema, nil, nil
  end
  for index = 1, native.count(parts.trees) do
    trees[index] = Tree.of(parts, index)
    trees[index].seconds = (ensemble.seconds or 0) / native.count(parts.trees)
  end
  return trees
end

---Defines a kind of ensemble, whose members are made when they are first asked for.
---@param kind moonlab.tree.Kind
---@return table class
function M.define(kind)
  local class = model.define(options.merge(kind, { most_trees = native.MOST_TREES }))
  rawset(class, "__index", function(ensemble, key)
    if key ~= "trees" then
      return class[key]
    end
    ensemble.trees = members(ensemble)
    return ensemble.trees
  end)
  return class
end

---A boosted model keeps a list for each figure of its rounds.
M.FIGURES = options.list(options.custom("a finite number", function(value)
  return type(value) == "number" and math.abs(value) < 1e300
end))

---@param round_class string
---@return moonlab.OptionType
function M.callback(round_class)
  local annotation = ("fun(round: %s): boolean?"):format(round_class)
  return options.func():describe("Gets each round, and returns true to stop.", annotation)
end

---A function that adds each round's figures to the lists in `parts`, and hands the round to the user's callback.
---@param parts table
---@param names table<string, string> The list for each field of a round.
---@param settings { trace?: boolean, callback?: function }
---@return fun(round: table): boolean
function M.listener(parts, names, settings)
  parts.trace = settings.trace and {} or nil
  return function(round)
    for field, name in next, names do
      if round[field] then
        parts[name] = parts[name] or {}
        table.insert(parts[name], round[field])
      end
    end
    if parts.trace then
      table.insert(parts.trace, options.merge(round, { kind = "round" }))
    end
    parts.stopped = settings.callback and settings.callback(round) == true or nil
    return parts.stopped
  end
end

---The rounds' figures as records.
---@param parts moonlab.tree.Parts
---@param names table<string, string>
---@return table[]
function M.history(parts, names)
  local history = {}
  for field, name in next, names do
    for round, value in ipairs(parts[name] or {}) do
      history[round] = history[round] or { round = round }
      history[round][field] = value
    end
  end
  return history
end

---@param parts moonlab.tree.Parts
function M.check_learned(parts)
  local classes = parts.order and #parts.order or 0
  store.expect(parts.learned <= classes and (parts.learned > 0) == (classes > 0), "its classes do not fit its target")
end

---The parts of a boosted model as it was after some rounds.
---@param boosted table
---@param rounds any
---@param names table<string, string>
---@return moonlab.tree.Parts
function M.first_rounds(boosted, rounds, names)
  rounds = options.argument("head", "the number of rounds", rounds, options.integer(1, boosted.rounds))
  local parts, bytes = options.merge(boosted.parts), {}
  for index = 1, rounds * native.count(parts.trees) // boosted.rounds do
    bytes[index] = native.write(parts.trees, index, true)
  end
  parts.trees = native.read(parts.tree_schema or parts.schema, bytes, false, true)
  parts.late, parts.stopped, parts.ended = nil, nil, nil
  for _, name in next, options.merge(names, { trace = "trace" }) do
    parts[name] = parts[name] and table.move(parts[name], 1, rounds, 1, {})
  end
  return parts
end

return M
