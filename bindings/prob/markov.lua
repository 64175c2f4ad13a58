-- Markov chains and hidden Markov models.
local chances = require("moonlab.prob.chances")
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.prob")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local MOST_SHOWN, MOST_SYMBOLS = 10, 1000000

---@param corner string
---@param states moonlab.prob.Value[]
---@param columns moonlab.prob.Value[]
---@param matrix number[][]
---@return string
local function matrix_in_words(corner, states, columns, matrix)
  local header, rows = { corner }, {}
  for place, column in ipairs(columns) do
    header[place + 1] = tostring(column)
  end
  for place, state in ipairs(states) do
    rows[place] = { tostring(state), table.unpack(matrix[place]) }
  end
  return text.table(header, rows)
end

---@param model moonlab.prob.Markov
---@return string
local function report(model)
  local states, symbols = model.states, model.symbols
  local parts = { ("a Markov chain of %s"):format(text.count(#states, "state")) }
  if symbols then
    parts[1] = ("a hidden Markov model of %s and %s"):format(
      text.count(#states, "state"),
      text.count(#symbols, "symbol")
    )
  end
  if #states <= MOST_SHOWN then
    local rows = { model.start, table.unpack(model.transitions) }
    table.insert(parts, matrix_in_words("from \\ to", { "(start)", table.unpack(states) }, states, rows))
    if symbols and #symbols <= MOST_SHOWN then
      table.insert(parts, matrix_in_words("state \\ symbol", states, symbols, model.emissions --[[@as table]]))
    end
  end
  return table.concat(parts, "\n")
end

---A hidden Markov model, or a chain. A chain has no symbols: what is seen of it is its states.
---@class moonlab.prob.Markov
---@field states moonlab.prob.Value[]
---@field symbols? moonlab.prob.Value[]
---@field start number[] The chance of each state at the first observation.
---@field transitions number[][] A row for each state: the chance of each next state.
---@field emissions? number[][] A row for each state: the chance of each symbol.
local Markov = kinds.define("prob.Markov", report)

---@type moonlab.Parameter
M.PARAMETER = {
  "model",
  options.custom("a model from prob.hmm, prob.chain or prob.load", function(value)
    return kinds.of(value) == "prob.Markov"
  end, nil, "moonlab.prob.Markov"),
}

---@class (private) moonlab.prob.Axis
---@field noun string
---@field values moonlab.prob.Value[]
---@field codes table<moonlab.prob.Value, integer>

---@param given any A list, or a count.
---@param noun string
---@param most integer
---@param fail moonlab.prob.Fail
---@return moonlab.prob.Axis
local function axis_of(given, noun, most, fail)
  local count = type(given) == "table" and #given or given
  if given == nil then
    fail('the model has no %ss. List them, as in %ss = { "a", "b" }.', noun, noun)
  elseif count > most then
    fail("there are %s %ss, and the most is %s.", text.number(count), noun, text.number(most))
  elseif type(given) == "number" then
    given = {}
    for number = 1, count do
      given[number] = number
    end
  end
  local values, codes = chances.values(given, ("the %ss"):format(noun), fail)
  return { noun = noun, values = values, codes = codes }
end

---Items in the order of an axis, from a list or from a table by name.
---@param given any
---@param axis moonlab.prob.Axis
---@param what string
---@param otherwise any For a name that is left out.
---@param fail moonlab.prob.Fail
---@return any[]
local function in_order(given, axis, what, otherwise, fail)
  local items, is_list = {}, options.is_list(given)
  if type(given) ~= "table" or is_list and #given ~= #axis.values then
    fail(
      "%s must have %s, one for each %s, got %s.",
      what,
      text.count(#axis.values, "item"),
      axis.noun,
      show.brief(given)
    )
  end
  if not is_list then
    for name in core.pairs(given) do
      if not axis.codes[name] then
        fail("%s has %s, which is no %s. %s", what, show.brief(name), axis.noun, chances.suggest(name, axis.values))
      end
    end
  end
  for place, name in ipairs(axis.values) do
    items[place] = given[is_list and place or name] or otherwise
    if items[place] == nil then
      fail("%s has no row for %s.", what, show.brief(name))
    end
  end
  return items
end

---@param given any
---@param axis moonlab.prob.Axis
---@param what string
---@param fail moonlab.prob.Fail
---@return number[]
local function row_of(given, axis, what, fail)
  local row = in_order(given, axis, what, 0, fail)
  local fault = chances.check_and_scale(row, 1, #row)
  if fault then
    fail("%s %s.", what, fault)
  end
  return row
end

---@param given any
---@param name string
---@param states moonlab.prob.Axis
---@param columns moonlab.prob.Axis
---@param fail moonlab.prob.Fail
---@return number[][]
local function matrix_of(given, name, states, columns, fail)
  if given == nil then
    fail("the model has no %s. Give a row for each state, with the chance of each %s.", name, columns.noun)
  end
  local rows = in_order(given, states, name, nil, fail)
  for place, row in ipairs(rows) do
    rows[place] = row_of(row, columns, ("the row of %s for %s"):format(name, show.brief(states.values[place])), fail)
  end
  return rows
end

---@param count integer
---@param weight fun(): number
---@return number[]
local function weighted_row(count, weight)
  local row, total = {}, 0
  for place = 1, count do
    row[place] = weight()
    total = total + row[place]
  end
  for place = 1, count do
    row[place] = row[place] / total
  end
  return row
end

---@param states moonlab.prob.Axis
---@param columns moonlab.prob.Axis
---@param seed integer?
---@return number[][]
local function random_matrix(states, columns, seed)
  local random, rows = core.generator(seed or core.random(0)), {}
  for place = 1, #states.values do
    rows[place] = weighted_row(#columns.values, function()
      return 0.1 + random()
    end)
  end
  return rows
end

---@param caller string
---@param given table
---@param is_hidden boolean
---@return moonlab.prob.Markov
function M.new(caller, given, is_hidden)
  local fail = chances.failing(caller)
  local states = axis_of(given.states, "state", native.MOST_STATES, fail)
  local symbols = is_hidden and axis_of(given.symbols, "symbol", MOST_SYMBOLS, fail) or nil
  local model = { states = states.values, symbols = symbols and symbols.values }
  if #states.values * #(symbols or states).values > native.MOST_STATES ^ 2 then
    fail("the emissions would have more than %s entries.", text.number(native.MOST_STATES ^ 2))
  end
  model.start = given.start and row_of(given.start, states, "start", fail)
    or weighted_row(#states.values, function()
      return 1
    end)
  for stream, name in ipairs({ "transitions", symbols and "emissions" }) do
    local columns = name == "emissions" and symbols or states
    if given[name] == "random" then
      model[name] = random_matrix(states, columns, given.seed and given.seed + stream)
    else
      model[name] = matrix_of(given[name], name, states, columns, fail)
    end
  end
  return setmetatable(model, Markov)
end

---They end at the last chance above 0, so that rounding cannot pick an impossible place.
---@param row number[]
---@return number[]
local function running_totals(row)
  local last, totals = #row, {}
  while last > 1 and row[last] == 0 do
    last = last - 1
  end
  for place = 1, last do
    totals[place] = (totals[place - 1] or 0) + row[place]
  end
  return totals
end

---A function that draws a place from a row of chances. It adds up each row when it first meets it.
---@param random fun(): number
---@return fun(row: number[]): integer
local function drawer(random)
  local totals_of = {}
  return function(row)
    local totals = totals_of[row]
    if not totals then
      totals = running_totals(row)
      totals_of[row] = totals
    end
    local unit, low, high = random(), 1, #totals
    while low < high do
      local middle = (low + high) // 2
      if unit < totals[middle] then
        high = middle
      else
        low = middle + 1
      end
    end
    return low
  end
end

Markov.sample = declare.call({
  name = "prob.Markov:sample",
  help = "Draws a sequence: what is seen, and the states behind it. Of a chain, the two are the same.",
  example = 'local seen, states = prob.load("umbrella"):sample(10)\nprint(#seen, #states) --> 10 10',
  takes = { { "length", options.integer(0, 100000000) } },
  options = { seed = options.seed },
  gives = "moonlab.prob.Value[] seen\nmoonlab.prob.Value[] states",
  run = function(model, length, chosen)
    local draw = drawer(core.generator(chosen.seed or core.random(0)))
    local seen, states, row = {}, {}, model.start
    for step = 1, length do
      local state = draw(row)
      states[step], seen[step], row = model.states[state], model.states[state], model.transitions[state]
      if model.symbols then
        seen[step] = model.symbols[draw(model.emissions[state])]
      end
    end
    return seen, states
  end,
})

local VALUES = options.either(options.table(), options.integer(1))
local MATRIX = options.either(options.table(), options.choice({ "random" }))
local CHAIN = {
  states = VALUES:describe("Their names, or how many there are."),
  start = options.table():describe("The chance of each state at the first observation; equal by default."),
  transitions = MATRIX:describe("A row for each state, with the chance of each next state. Lists, or tables by name."),
  seed = options.seed,
}

---@param caller string
---@param is_hidden boolean
---@return fun(chosen: table): moonlab.prob.Markov
local function maker(caller, is_hidden)
  return function(chosen)
    return M.new(caller, chosen, is_hidden)
  end
end

declare.call({
  name = "prob.chain",
  help = "A Markov chain: the next state depends on the present one alone.",
  example = 'print(prob.chain{ states = { "sun", "rain" }, transitions = { { 0.9, 0.1 }, { 0.5, 0.5 } } })',
  takes = {},
  options = CHAIN,
  gives = "moonlab.prob.Markov",
  run = maker("prob.chain", false),
})

declare.call({
  name = "prob.hmm",
  help = "A hidden Markov model: a chain whose states are not seen, but give symbols that are.",
  example = 'print(prob.hmm{ states = { "rain", "sun" }, symbols = { "umbrella", "none" }, start = { 0.5, 0.5 },\n'
    .. "  transitions = { { 0.7, 0.3 }, { 0.3, 0.7 } }, emissions = { { 0.9, 0.1 }, { 0.2, 0.8 } } })",
  takes = {},
  options = options.merge(CHAIN, {
    symbols = VALUES:describe("What can be seen: their names, or how many there are."),
    emissions = MATRIX:describe('A row for each state, with the chance of each symbol. "random" suits Baum-Welch.'),
  }),
  gives = "moonlab.prob.Markov",
  run = maker("prob.hmm", true),
})

return M
