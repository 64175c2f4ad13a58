-- How a dataset's rows become a net's inputs and targets, and its outputs become answers.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")

local M = {}

---@class moonlab.neural.Scale
---@field center number
---@field spread number The net sees (value - center) / spread.

---The scale on which a net learns amounts: standard, or from 0.1 to 0.9 when its output is bounded.
---@param values number[]
---@param bounded? boolean
---@return moonlab.neural.Scale
function M.scale_of(values, bounded)
  local least, most = math.huge, -math.huge
  for _, value in ipairs(values) do
    least, most = math.min(least, value + 0.0), math.max(most, value + 0.0)
  end
  local half = most / 2 - least / 2
  if half == 0 then
    return { center = least - (bounded and 0.5 or 0), spread = 1 }
  elseif bounded then
    return { center = least - half / 4, spread = half * 2.5 }
  end
  local middle, sum, squares = least + half, 0, 0
  for _, value in ipairs(values) do
    local offset = (value - middle) / half -- so that no square overflows
    sum, squares = sum + offset, squares + offset ^ 2
  end
  local mean = sum / #values
  return { center = middle + mean * half, spread = math.sqrt(squares / #values - mean ^ 2) * half }
end

local FINITE = options.number(-1.7e308, 1.7e308)

---A scale from a file.
---@param fields table
---@return moonlab.neural.Scale
function M.restore_scale(fields)
  return store.checked(fields, { center = FINITE, spread = options.positive() })
end

---Numbers the levels of all the columns together, so that "a" is one symbol wherever it stands.
---@param caller string
---@param schema moonlab.Schema
---@return string[] symbols Each level, once.
---@return string[] maps For each column, the floats of its levels' numbers.
function M.symbols_of(caller, schema)
  local symbols, numbers, maps = {}, {}, {}
  for i, input in ipairs(schema.inputs) do
    if not input.levels then
      local advice = ('Read it with types = { %s = "category" }, or leave it out.'):format(input.name)
      errors.raise('%s: an embedding reads categories, and "%s" holds numbers.\n%s', caller, input.name, advice)
    end
    local floats = {}
    for code, level in ipairs(input.levels) do
      if not numbers[level] then
        table.insert(symbols, level)
        numbers[level] = #symbols
      end
      floats[code] = string.pack("f", numbers[level])
    end
    maps[i] = table.concat(floats)
  end
  return symbols, maps
end

---A dataset as the engine takes it.
---@param net moonlab.neural.Net
---@param d moonlab.Dataset
---@return table
function M.examples(net, d)
  local scale = net.scale or {}
  return { dataset = d, encoder = net.encoder, symbols = net.maps, center = scale.center, spread = scale.spread }
end

---@param net moonlab.neural.Net
---@param row table A row; or, for a net with no dataset, the inputs themselves.
---@return number[]
function M.inputs(net, row)
  if not net.schema then
    return row
  elseif not net.maps then
    return net.encoder:encode(row)
  end
  local codes, inputs = net.schema:values(row), {}
  for i, map in ipairs(net.maps) do
    inputs[i] = codes[i] and codes[i] >= 0 and string.unpack("f", map, 4 * codes[i] + 1) or 0
  end
  return inputs
end

---@param caller string
---@param net moonlab.neural.Net
---@param row table
---@param target any Left out, the row's own.
---@return number|number[]
function M.target(caller, net, row, target)
  local schema = net.schema
  if target == nil and schema then
    target = row[schema.target]
  end
  if target == nil then
    errors.raise("%s: the right answer is lacking. Give it after the input.", caller)
  elseif not schema then
    return target
  end
  for code, class in ipairs(net.classes or {}) do
    if class == target or class == tostring(target) then
      return code - 1
    end
  end
  if net.classes or type(target) ~= "number" then
    local shown = require("moonlab.support.show").brief(target)
    errors.raise('%s: %s is not a value that the target "%s" takes.', caller, shown, net.target)
  end
  return (target - net.scale.center) / net.scale.spread
end

---What the engine calls for the loss of a net that has one of its own.
---@param caller string
---@param net moonlab.neural.Net
---@return function?
function M.judge(caller, net)
  local loss = net.own_loss
  if loss == true then
    local advice = "Give it again, as in net:train(d, { loss = f }); with epochs = 0, no weight changes."
    errors.raise("%s: this net has a loss of your own, which its file could not hold.\n%s", caller, advice)
  end
  if not loss then
    return nil
  end
  return function(...)
    return require("moonlab.neural.tensors").judge(net, loss --[[@as function]], ...)
  end
end

---@param net moonlab.neural.Net
---@param output number A class from 1, or the net's one output.
---@return any
function M.answer(net, output)
  if net.classes then
    return net.classes[output]
  end
  return output * net.scale.spread + net.scale.center
end

---@param net moonlab.neural.Net One that classifies.
---@param outputs number[]
---@return table<any, number>
function M.probabilities(net, outputs)
  local total, probabilities = 0, {}
  if #outputs < #net.classes then
    outputs = { 1 - outputs[1], outputs[1] }
  end
  for i, output in ipairs(outputs) do
    outputs[i] = math.min(math.max(output, 0), 1)
    total = total + outputs[i]
  end
  for i, class in ipairs(net.classes) do
    probabilities[class] = total > 0 and outputs[i] / total or 1 / #outputs
  end
  return probabilities
end

---The rows that have a target. Raises at a class for which the net has no output.
---@param caller string
---@param net moonlab.neural.Net
---@param d any
---@return moonlab.Dataset
function M.with_targets(caller, net, d)
  local known, targets = {}, net.schema:targets(d)
  for _, class in ipairs(net.classes or {}) do
    known[class] = true
  end
  for i = 1, #d do
    if net.classes and targets[i] ~= nil and not known[targets[i]] then
      local shown = require("moonlab.support.show").brief(d:row(i)[net.target])
      errors.raise("%s: row %d is of the class %s, for which the net has no output. Train a new net.", caller, i, shown)
    end
  end
  return d:complete(net.target)
end

return M
