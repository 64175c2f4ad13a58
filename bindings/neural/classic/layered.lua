-- Layers of hand-set units.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")
local units = require("moonlab.neural.classic.unit")

local M = {}

local MOST_LISTED = 24

---@param net moonlab.neural.Layered
---@return string
local function report(net)
  local lines, sizes = {}, {}
  for l, layer in ipairs(net.layers) do
    sizes[l] = #layer
    for i, unit in ipairs(layer) do
      if #lines < MOST_LISTED then
        table.insert(lines, ("  %s %s"):format(net.names[l][i], units.rule(unit)))
      else
        lines[MOST_LISTED + 1] = "  ..."
      end
    end
  end
  local heading = "a hand-set net of %s, then layers of %s\n"
  return heading:format(text.count(#net.inputs, "input"), text.series(sizes, "and")) .. table.concat(lines, "\n")
end

---Layers of hand-set units. Call it as you call a unit: it gives each output of its last layer.
---@class moonlab.neural.Layered: moonlab.Stored
---@field layers moonlab.neural.Unit[][] From the first hidden layer to the output.
---@field inputs string[] The names of its inputs.
---@field names string[][] Of the units, by layer: h1, h2 and so on, and last y.
---@operator call: number
local Layered = store.define({
  name = "neural.Layered",
  report = report,
  saved = { layers = options.table() },
  fields = options.merge,
  restore = function(fields)
    return M.new(fields.layers)
  end,
})

---The outputs of each layer's units.
---@param ... number|boolean|number[]
---@return number[][]
function Layered:activations(...)
  local values, activations = points.inputs("net", #self.inputs, ...), {}
  for l, layer in ipairs(self.layers) do
    activations[l] = {}
    for i, unit in ipairs(layer) do
      activations[l][i] = units.answer(unit, values)
    end
    values = activations[l]
  end
  return activations
end

rawset(Layered, "__call", function(net, ...)
  return table.unpack(net:activations(...)[#net.layers])
end)

---Its output for each row of the truth table: for 00, 01, 10 and 11. With several outputs, each is a list.
---@return (number|number[])[]
function Layered:truth()
  local outputs = {}
  for i, corner in ipairs(points.corners(#self.inputs)) do
    local last = self:activations(corner)[#self.layers]
    outputs[i] = #last == 1 and last[1] or last
  end
  return outputs
end

---Its truth table as text, with what each hidden unit gives.
---@param list? number[][] Points to show in place of the zeros and ones.
---@return string
function Layered:table(list)
  return points.table(self.inputs, list, points.join(table.unpack(self.names)), function(point)
    return points.join(table.unpack(self:activations(point)))
  end)
end

local UNITS = options.list(options.table())
local LAYER = options.custom("a list of units", function(layer)
  return UNITS.accepts(layer) and #layer > 0
end)

---@param layers table[]
---@return moonlab.neural.Layered
function M.new(layers)
  local caller, net, hidden = "neural.layered", { layers = {}, names = {} }, 0
  if type(layers) ~= "table" or #layers == 0 or not UNITS.accepts(layers) then
    errors.raise("%s: give a list of layers, each a list of units: { { a, b }, { c } }.", caller)
  end
  for l, layer in ipairs(layers) do
    layer = options.argument(caller, "layer " .. l, layer.weights and { layer } or layer, LAYER)
    local made, names = {}, {}
    for i, given in ipairs(layer) do
      local unit = units.new(given, ("%s: unit %d of layer %d"):format(caller, i, l))
      net.inputs = net.inputs or unit.inputs
      unit.inputs = net.names[l - 1] or net.inputs
      if #unit.weights ~= #unit.inputs then
        local sources = l == 1 and "the first unit has " .. #unit.inputs
          or ("layer %d has %s"):format(l - 1, text.count(#unit.inputs, "unit"))
        errors.raise(
          "%s: unit %d of layer %d has %s, but %s.",
          caller,
          i,
          l,
          text.count(#unit.weights, "weight"),
          sources
        )
      end
      made[i] = unit
      if l < #layers then
        names[i] = "h" .. hidden + i
      else
        names[i] = #layer == 1 and "y" or "y" .. i
      end
    end
    net.layers[l], net.names[l], hidden = made, names, hidden + #layer
  end
  return setmetatable(net, Layered)
end

return M
