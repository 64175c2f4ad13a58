-- A Hopfield memory, and what it recalls.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local patterns = require("moonlab.neural.classic.patterns")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

local WIDEST_PRINTED, MOST_FOR_A_MATRIX = 100, 2048

---@alias moonlab.neural.Pattern string|(integer|boolean)[]|(integer|boolean)[][]

---@param recall moonlab.neural.Recall
---@return string
function M.outcome(recall)
  local inverse = recall.inverse and "the inverse of pattern " .. recall.inverse
  return ("It settled on %s after %s in %s."):format(
    recall.match and "pattern " .. recall.match or inverse or "a pattern that was never stored",
    text.count(recall.flips, "flip"),
    text.count(recall.sweeps, "sweep")
  )
end

---@class moonlab.neural.Flip
---@field kind "flip" Every event is one.
---@field sweep integer The pass over the units.
---@field unit integer The one that flipped.
---@field sum integer The weighted sum of the others.
---@field value integer What it became: 1 or -1.
---@field energy number After the flip.

---What a memory made of a pattern.
---@class moonlab.neural.Recall
---@field pattern moonlab.neural.Pattern Where it settled, in the form that it was given.
---@field start moonlab.neural.Pattern What it was given.
---@field match? integer Which stored pattern that is.
---@field inverse? integer Which stored pattern it is the negative of.
---@field flips integer How often a unit changed.
---@field sweeps integer The passes over the units; the last changes nothing.
---@field energies number[] At the start, and after each sweep.
---@field memory moonlab.neural.Hopfield That recalled it.
---@field trace? moonlab.neural.Flip[] When asked for.
local Recall = kinds.define("neural.Recall", function(recall)
  local state, width = patterns.read("the pattern", recall.pattern), recall.memory.width
  local drawn = width <= WIDEST_PRINTED and #state <= WIDEST_PRINTED * width
  return M.outcome(recall) .. (drawn and "\n" .. patterns.write(state, { text = true, width = width }) or "")
end)

---The trace as text: each flip, the sum that caused it, and the energy after it.
---@return string
function Recall:table()
  local rows = { { "start", [5] = self.energies[1] } }
  for i, flip in ipairs(self.trace or errors.raise("table: recall with { trace = true } to keep the flips.")) do
    rows[i + 1] = { flip.sweep, flip.unit, flip.sum, flip.value, flip.energy }
  end
  return text.table({ "sweep", "unit", "sum", "becomes", "energy" }, rows) .. "\n" .. M.outcome(self)
end

---@param memory moonlab.neural.Hopfield
---@return string
local function report(memory)
  local lost = 0
  for _, stable in ipairs(memory.stable) do
    lost = lost + (stable and 0 or 1)
  end
  return ("a Hopfield memory of %s, storing %s%s"):format(
    text.count(memory.size, "unit"),
    text.count(#memory.states, "pattern"),
    lost > 0 and ("; it cannot hold %d of them, as they are too many or too alike"):format(lost) or ""
  )
end

---A fully connected net that restores the patterns that it has stored.
---@class moonlab.neural.Hopfield: moonlab.Stored
---@field patterns moonlab.neural.Pattern[] Those that it stores.
---@field size integer Its units.
---@field width integer The units in a line of a pattern.
---@field stable boolean[] For each pattern, whether the net stays on it. Too many or too alike, and it does not.
---@field states string[] The patterns as "#" and ".", without line breaks.
---@field package joined string
---@field package form moonlab.neural.PatternForm
local Hopfield = store.define({
  name = "neural.Hopfield",
  report = report,
  saved = { patterns = options.table() },
  fields = options.merge,
  restore = function(fields)
    return M.new(fields.patterns)
  end,
})

---@param memory moonlab.neural.Hopfield
---@param method string
---@param pattern any
---@return string state
---@return moonlab.neural.PatternForm
local function state_of(memory, method, pattern)
  local state, form = patterns.read(method .. ": the pattern", pattern)
  if #state ~= memory.size then
    errors.raise("%s: the memory has %s, and the pattern %d.", method, text.count(memory.size, "unit"), #state)
  end
  if form.off == nil and not form.on and type(rawget(memory, "form").off) == "number" then
    form.off = rawget(memory, "form").off
  end
  return state, form
end

---@param self moonlab.neural.Hopfield
---@param pattern moonlab.neural.Pattern
---@param settings table
---@return moonlab.neural.Recall
local function recall_from(self, pattern, settings)
  local start, form = state_of(self, "recall", pattern)
  settings.shuffle, settings.trace = settings.order == "random", settings.trace and {} or nil
  local recall = native.recall(self.joined, start, settings)
  local inverse = recall.state:gsub(".", { ["#"] = ".", ["."] = "#" })
  for i = #self.states, 1, -1 do
    if self.states[i] == recall.state then
      recall.match = i
    elseif self.states[i] == inverse then
      recall.inverse = i
    end
  end
  recall.pattern, recall.start = patterns.write(recall.state, form), patterns.write(start, form)
  recall.memory, recall.trace, recall.state = self, settings.trace, nil
  return setmetatable(recall, Recall)
end

Hopfield.recall = declare.call({
  name = "neural.Hopfield:recall",
  help = "Starts from a pattern, and updates one unit at a time until none changes.\n"
    .. "A unit whose sum is 0 stays as it is.",
  example = 'print(neural.hopfield({ "##..", "#.#." }):recall("##.#", { trace = true }):table())',
  takes = { { "pattern", "moonlab.neural.Pattern" } },
  options = {
    order = options.choice({ "fixed", "random" }, "fixed"):describe("Of the units in each sweep."),
    seed = options.seed,
    trace = options.boolean(false):describe("Keep each flip."),
  },
  gives = "moonlab.neural.Recall",
  run = recall_from,
})

Hopfield.damage = declare.call({
  name = "neural.Hopfield:damage",
  help = "A copy of a pattern with some units, picked at random, flipped.",
  example = 'print(neural.hopfield({ "###\\n.#." }):damage("###\\n.#.", 2))',
  takes = { { "pattern", "moonlab.neural.Pattern" }, { "flips", "integer", "How many units to flip." } },
  options = { seed = options.seed },
  gives = "moonlab.neural.Pattern",
  run = function(memory, pattern, flips, given)
    local state, form = state_of(memory, "damage", pattern)
    flips = options.argument("damage", "the number of flips", flips, options.integer(0, #state))
    local draw, chosen = core.generator(given.seed or core.random(0)), {}
    -- Floyd's algorithm picks different units with one draw for each.
    for last = #state - flips + 1, #state do
      local unit = draw(last)
      chosen[chosen[unit] and last or unit] = true
    end
    return patterns.write(patterns.flip(state, chosen), form)
  end,
})

---Minus the sum, over each pair of units, of their weight times both their values.
---@param pattern moonlab.neural.Pattern
---@return number
function Hopfield:energy(pattern)
  local state = state_of(self, "energy", pattern)
  return native.recall(self.joined, state, { sweeps = 0 }).energies[1]
end

---The weight between each two units: the patterns in which they agree, less those in which they differ.
---@return integer[][]
function Hopfield:weights()
  if self.size > MOST_FOR_A_MATRIX then
    errors.raise("weights: they are listed for at most %d units, and this memory has %d.", MOST_FOR_A_MATRIX, self.size)
  end
  local values = {}
  for p, state in ipairs(self.states) do
    values[p] = patterns.write(state, {})
  end
  local by_pattern = require("moonlab.tensor").new(values)
  local rows = by_pattern:transpose():matmul(by_pattern):list()
  for i, row in ipairs(rows) do
    row[i] = 0
  end
  return rows
end

---@param list any
---@return moonlab.neural.Hopfield
function M.new(list)
  local memory = { patterns = {}, states = {}, stable = {} }
  if not options.list(options.any()).accepts(list) or #list == 0 then
    errors.raise('neural.hopfield: give a list of patterns, such as { { 1, -1, 1 }, { 1, 1, -1 } } or { "#.\\n.#" }.')
  end
  for i, pattern in ipairs(list) do
    local state, form = patterns.read("neural.hopfield: pattern " .. i, pattern)
    memory.size, memory.width = memory.size or #state, memory.width or form.width
    if #state ~= memory.size then
      errors.raise(
        "neural.hopfield: pattern 1 has %s, and pattern %d has %d.",
        text.count(memory.size, "unit"),
        i,
        #state
      )
    end
    if i == 1 or form.off ~= nil then
      memory.form = form
    end
    memory.states[i], memory.patterns[i] = state, patterns.write(state, form)
  end
  memory.width, memory.joined = memory.width or memory.size, table.concat(memory.states)
  for i, state in ipairs(memory.states) do
    memory.stable[i] = native.recall(memory.joined, state, { sweeps = 1 }).flips == 0
  end
  return setmetatable(memory, Hopfield)
end

return M
