-- The steps that fill missing values and scale numbers, by figures of the training rows alone.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local step = require("moonlab.learn.step")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local COLUMNS_SHOWN = 12
local FINITE = options.number(-1.7976931348623157e308, 1.7976931348623157e308)
local CELL = options.either(FINITE, options.either(options.string(), options.boolean()))
local STATISTICS = { mean = true, median = true, mode = true, min = true, max = true }
local USUAL_FILLING = { number = "median", category = "mode" }

---@param header string[]
---@param figures table<string, any>
---@param cells_of fun(figure: any): ...
---@return string
local function figures_text(header, figures, cells_of)
  local names, rows = errors.names(figures), {}
  for i = 1, math.min(#names, COLUMNS_SHOWN) do
    rows[i] = { names[i], cells_of(figures[names[i]]) }
  end
  return text.table(header, rows) .. (#names > #rows and "\n..." or "")
end

---The inputs that a learner would read. A column that names the rows must stay as it is, or it would not be left out.
---@param caller string
---@param d moonlab.Dataset
---@return moonlab.data.Heading[]
local function inputs_of(caller, d)
  return encoding.schema(caller, d, "ignore_target").inputs
end

---@param caller string
---@param d moonlab.Dataset
---@param name string
---@return integer place
local function input_named(caller, d, name)
  local place = type(name) == "string" and native.find(d, name) or columns.find(caller, d.columns, name)
  if place == native.find(d, d.target) then
    errors.raise('%s: "%s" is the target, which a step leaves as it is.', caller, d.target)
  end
  return place
end

---It fills missing values.
---@class moonlab.learn.Filler: moonlab.learn.Step
---@field values table<string, any> What each column is filled with.
local Filler
Filler = step.define({
  name = "learn.Filler",
  report = function(filler)
    return figures_text({ "column", "filled with" }, filler.values, function(value)
      return type(value) == "number" and text.number(value) or tostring(value)
    end)
  end,
  of_row = function(filler, row)
    for name, value in next, filler.values do
      if rawget(row, name) == nil or row[name] ~= row[name] then
        row[name] = value
      end
    end
  end,
  of_dataset = function(filler, d)
    local rules = {}
    for name, value in next, filler.values do
      local place = native.find(d, name)
      if place and native.summary(d, place).count < #d then
        rules[name] = { value = value }
      end
    end
    return next(rules) and d:fill(rules) or d
  end,
  saved = { values = options.table() },
  fields = function(filler)
    return filler
  end,
  restore = function(fields)
    for name, value in next, fields.values do
      store.expect(type(name) == "string" and CELL.accepts(value), "a column has no value to be filled with")
    end
    return setmetatable({ values = fields.values }, Filler)
  end,
})

---@param d moonlab.Dataset
---@param place integer
---@param rule any
---@return any value Nil for a statistic of a column that has no values.
local function filling_for(d, place, rule)
  if STATISTICS[rule] then
    return require("moonlab.data.grouping").figure("learn.fill", d, place, rule)
  elseif rule == "previous" then
    errors.raise('learn.fill: "previous" depends on the order of the rows, which folds do not keep. Use d:fill first.')
  end
  local column = d:select(place)
  -- A trial explains a value that does not suit the column.
  require("moonlab.data.filling").fill("learn.fill", column, { [column.target] = rule }, {})
  if type(rule) == "table" then
    return rule.value
  end
  return rule
end

step.declare({
  name = "learn.fill",
  help = "A step that fills missing values, with figures that it learns from the training rows.",
  example = 'print(learn.fill(data.parse("age,ill\\n20,no\\n?,no\\n30,yes"), { age = "median" }).values.age) --> 25',
  takes = {
    { "dataset", encoding.dataset, "The training rows. Left out, it gives a step for `learn.chain`." },
    {
      "rules?",
      options.table():describe(nil, "table<string, any>"),
      'For each column a value, "mean", "median", "mode", "min" or "max". By default, every input\'s median or mode.',
    },
  },
  gives = "moonlab.learn.Filler",
  run = function(d, rules)
    if next(rules) == nil then
      for _, input in ipairs(inputs_of("learn.fill", d)) do
        rules[input.name] = USUAL_FILLING[input.type]
      end
    end
    local names, values = d.columns, {}
    for name, rule in core.pairs(rules) do
      local place = input_named("learn.fill", d, name)
      values[names[place]] = filling_for(d, place, rule)
    end
    return setmetatable({ values = values }, Filler)
  end,
})

local SCALE = { center = FINITE, spread = options.number(5e-324, 1.7976931348623157e308) }

---It turns a number into (value - center) / spread.
---@class moonlab.learn.Scaler: moonlab.learn.Step
---@field scales table<string, { center: number, spread: number }> For each column.
local Scaler
Scaler = step.define({
  name = "learn.Scaler",
  report = function(scaler)
    return figures_text({ "column", "less", "divided by" }, scaler.scales, function(scale)
      return scale.center, scale.spread
    end)
  end,
  of_row = function(scaler, row)
    for name, scale in core.pairs(scaler.scales) do
      local value = rawget(row, name)
      if type(value) == "number" then
        row[name] = (value / 2 - scale.center / 2) / scale.spread * 2 -- by halves, so that it cannot overflow
      elseif value ~= nil then
        local wording = 'the row has %s for "%s", which must be a number, or nil when it is missing.'
        errors.raise(wording, show.brief(value), name)
      end
    end
  end,
  of_dataset = function(scaler, d)
    local scales, instead = {}, {}
    for name, scale in core.pairs(scaler.scales) do
      local place = native.find(d, name)
      if place then
        table.insert(scales, { place = place, center = scale.center, spread = scale.spread })
        instead[place] = { #scales }
      end
    end
    return scales[1] and step.replace_columns(d, require("moonlab.native.judging").rescaled(d, scales), instead) or d
  end,
  saved = { scales = options.table() },
  fields = function(scaler)
    return scaler
  end,
  restore = function(fields)
    local scales = {}
    for name, scale in core.pairs(fields.scales) do
      store.expect(type(name) == "string" and type(scale) == "table", "a column has no scale")
      scales[name] = store.checked(scale, SCALE)
    end
    return setmetatable({ scales = scales }, Scaler)
  end,
})

step.declare({
  name = "learn.scale",
  help = "A step that brings numbers to one scale, which it learns from the training rows.",
  example = 'print(learn.scale(data.load("iris"), { method = "minmax" }))',
  takes = { { "dataset", encoding.dataset, "The training rows. Options in its place give a step for `learn.chain`." } },
  options = {
    method = options
      .choice({ "standard", "minmax" }, "standard")
      :describe("To a mean of 0 and a deviation of 1, or to the range from 0 to 1."),
    columns = columns.NAMES:describe("Those to scale; by default, every input that holds numbers."),
    row_weights = options.string():describe("A column of weights, which stays as it is."),
  },
  gives = "moonlab.learn.Scaler",
  run = function(d, settings)
    local places, scales = {}, {}
    for _, name in ipairs(settings.columns or {}) do
      table.insert(places, input_named("learn.scale", d, name))
      if d:type(name) == "category" then
        errors.raise('learn.scale: "%s" holds categories, which have no scale.', name)
      end
    end
    if not settings.columns then
      for _, input in ipairs(inputs_of("learn.scale", d)) do
        if input.type == "number" and input.name ~= settings.row_weights then
          table.insert(places, native.find(d, input.name))
        end
      end
    end
    if places[1] then
      local schema, rows = encoding.schema("learn.scale", d:select(places), "all_columns", true)
      for _, feature in ipairs(encoding.encoder(schema, rows, { scale = settings.method }).features) do
        scales[schema.inputs[feature.input].name] = { center = feature.center, spread = feature.spread }
      end
    end
    return setmetatable({ scales = scales }, Scaler)
  end,
})
