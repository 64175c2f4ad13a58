-- One unit with hand-set weights and a threshold.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

M.OPTIONS = {
  weights = points.POINT:describe("One for each input. They are required.", "number[]"),
  threshold = options
    .custom(points.FINITE.wants, points.FINITE.accepts, 0)
    :describe("What the weighted sum must reach.", "number"),
  output = options
    .choice({ "step", "sign", "ramp", "sigmoid", "tanh", "linear" }, "step")
    :describe("What it makes of the sum less the threshold."),
  strict = options.boolean(false):describe("Fire only above the threshold, and not at it."),
  inputs = options.list(options.string()):describe("Names for the inputs; x1, x2 and so on."),
}

---@type table<string, fun(margin: number, fires: boolean): number>
M.OUTPUTS = {
  step = function(_, fires)
    return fires and 1 or 0
  end,
  sign = function(_, fires)
    return fires and 1 or -1
  end,
  ramp = function(margin)
    return math.max(0, math.min(1, margin))
  end,
  sigmoid = function(margin)
    return 1 / (1 + math.exp(-margin))
  end,
  tanh = function(margin)
    return 2 / (1 + math.exp(-2.0 * margin)) - 1
  end,
  linear = function(margin)
    return margin
  end,
}

local MOST_TERMS = 12

---@param unit moonlab.neural.Unit
---@return string text Such as "2 x1 - x2".
local function weighted_sum(unit)
  local terms, names = {}, unit.inputs
  for i, weight in ipairs(unit.weights) do
    if weight ~= 0 and #terms < MOST_TERMS then
      local size, name = text.number(math.abs(weight)), names[i]:find("[=%s]") and "[" .. names[i] .. "]" or names[i]
      terms[#terms + 1] = (weight < 0 and "- " or "+ ") .. (size == "1" and "" or size .. " ") .. name
    elseif weight ~= 0 then
      terms[MOST_TERMS + 1] = "+ ..."
    end
  end
  return #terms == 0 and "0" or (table.concat(terms, " "):gsub("^%+ ", ""):gsub("^%- ", "-"))
end

---@param unit moonlab.neural.Unit
---@return string text Such as "fires when x1 + x2 >= 1.5".
function M.rule(unit)
  local sum, threshold = weighted_sum(unit), unit.threshold
  if unit.output == "step" or unit.output == "sign" then
    return ("fires when %s %s %s"):format(sum, unit.strict and ">" or ">=", text.number(threshold))
  end
  local less = threshold == 0 and "" or (threshold < 0 and " + " or " - ") .. text.number(math.abs(threshold))
  return ("gives %s(%s%s)"):format(unit.output, sum, less)
end

---@param unit moonlab.neural.Unit
---@return string
local function report(unit)
  return ("a %s unit that %s"):format(unit.output, M.rule(unit))
end

---A threshold unit. Call it with a list of inputs, or with the inputs one by one.
---@class moonlab.neural.Unit: moonlab.Stored
---@field weights number[] One for each input. You may change them.
---@field threshold number What the weighted sum must reach.
---@field output string The name of its output function.
---@field strict boolean Whether it fires only above the threshold.
---@field inputs string[] The names of its inputs.
---@operator call: number
local Unit = store.define({
  name = "neural.Unit",
  report = report,
  saved = M.OPTIONS,
  fields = options.merge,
  restore = function(fields)
    return M.new(fields)
  end,
})

---@param unit moonlab.neural.Unit
---@param margin number The sum less the threshold.
---@return boolean
function M.fires(unit, margin)
  return margin > 0 or (margin == 0 and not unit.strict)
end

---@param unit moonlab.neural.Unit
---@param inputs number[] Checked.
---@return number output
---@return boolean fires
function M.answer(unit, inputs)
  local margin = native.margin(unit, inputs)
  if not points.FINITE.accepts(margin) then
    errors.raise("the unit's weighted sum is too large for a number.")
  end
  local fires = M.fires(unit, margin)
  return M.OUTPUTS[unit.output](margin, fires), fires
end

rawset(Unit, "__call", function(unit, ...)
  return (M.answer(unit, points.inputs("unit", #unit.weights, ...)))
end)

---The weighted sum of the inputs.
---@param ... number|boolean|number[]
---@return number
function Unit:sum(...)
  return native.margin({ weights = self.weights }, points.inputs("unit", #self.weights, ...))
end

---Whether the sum reaches the threshold, or passes it when the unit is strict.
---@param ... number|boolean|number[]
---@return boolean
function Unit:fires(...)
  return (select(2, M.answer(self, points.inputs("unit", #self.weights, ...))))
end

---Its output for each row of the truth table: for 00, 01, 10 and 11.
---@return number[]
function Unit:truth()
  local outputs = {}
  for i, corner in ipairs(points.corners(#self.weights)) do
    outputs[i] = M.answer(self, corner)
  end
  return outputs
end

---Its truth table as text, with each sum.
---@param list? number[][] Points to show in place of the zeros and ones.
---@return string
function Unit:table(list)
  return points.table(self.inputs, list, { "sum", "output" }, function(point)
    return { self:sum(point), (M.answer(self, point)) }
  end)
end

---Where its boundary cuts each axis: `math.huge` for an axis whose weight is 0.
---@return number[]
function Unit:cuts()
  local cuts = {}
  for i, weight in ipairs(self.weights) do
    local cut = weight == 0 and math.huge or self.threshold / weight
    cuts[i] = math.tointeger(cut) or cut
  end
  return cuts
end

---Its boundary, such as "x1 + x2 = 1.5". The first weight is made positive.
---@return string
function Unit:equation()
  local sign, turned = nil, {}
  for i, weight in ipairs(self.weights) do
    if not sign and weight ~= 0 then
      sign = weight > 0 and 1 or -1
    end
    turned[i] = weight * (sign or 1)
  end
  local sum = weighted_sum(M.new({ weights = turned, inputs = self.inputs }))
  return ("%s = %s"):format(sum, text.number(self.threshold * (sign or 1)))
end

---Whether it fires on every point of one set, and on none of the other.
---@param yes number[][]
---@param no number[][]
---@return boolean
---@return number[]? wrong The first point on the wrong side.
function Unit:separates(yes, no)
  points.check("separates", "the first set", yes, #self.weights)
  points.check("separates", "the second set", no, #self.weights)
  for i, point in ipairs(points.join(yes, no)) do
    if select(2, M.answer(self, point)) ~= (i <= #yes) then
      return false, point
    end
  end
  return true
end

---@param given table
---@param caller? string
---@return moonlab.neural.Unit
function M.new(given, caller)
  caller = caller or "neural.unit"
  local unit = options.check(caller, given, M.OPTIONS)
  unit.weights = points.join(options.argument(caller, "weights", unit.weights, points.POINT))
  unit.inputs = unit.inputs and points.join(unit.inputs) or points.names("x", #unit.weights)
  if #unit.inputs ~= #unit.weights then
    local weights, names = text.count(#unit.weights, "weight"), text.count(#unit.inputs, "name")
    errors.raise("%s: there must be a name for each input, and it has %s and %s.", caller, weights, names)
  end
  return setmetatable(unit, Unit)
end

declare.call({
  name = "neural.unit",
  help = "A unit with hand-set weights, which fires when their sum reaches its threshold.",
  example = [[
local AND = neural.unit({ weights = { 1, 1 }, threshold = 1.5 })
print(AND({ 1, 1 }))
print(AND:table())]],
  takes = {},
  options = M.OPTIONS,
  gives = "moonlab.neural.Unit",
  run = M.new,
})

return M
