-- How each method's best fitness grew with its evaluations: its median run, in a band from the worst to the best.
local compare = require("moonlab.ga.compare")

local MOMENTS, WIDE_SPAN = 100, 1000

---The best fitness that a run had met by each moment. Before its first entry, that entry stands in.
---@param result moonlab.ga.Result
---@param moments number[] Evaluations, ascending.
---@return number[]
local function best_by(result, moments)
  local better = result.minimize and math.min or math.max
  local values, best, at = {}, result.history[1].best, 1
  for i, moment in ipairs(moments) do
    while result.history[at] and result.history[at].evaluations <= moment do
      best, at = better(best, result.history[at].best), at + 1
    end
    values[i] = moment >= result.found_at and result.fitness or best
  end
  return values
end

---@param contender moonlab.ga.Contender
---@return table layer
local function layer_of(contender)
  local first, last = 0, 0
  for _, result in ipairs(contender.results) do
    first, last = math.max(first, result.history[1].evaluations), math.max(last, result.evaluations)
  end
  local layer, runs = { kind = "line", name = contender.name, x = {}, y = {}, low = {}, high = {} }, {}
  for i = 1, MOMENTS + 1 do
    layer.x[i] = first + (last - first) * (i - 1) / MOMENTS
  end
  for run, result in ipairs(contender.results) do
    runs[run] = best_by(result, layer.x)
  end
  for i in ipairs(layer.x) do
    local values = {}
    for run, curve in ipairs(runs) do
      values[run] = curve[i]
    end
    layer.y[i] = compare.median(values) -- which sorts them
    layer.low[i], layer.high[i] = values[1], values[#values]
  end
  return layer
end

---@param comparison moonlab.ga.Comparison
---@return table picture
return function(comparison)
  local picture = { form = "chart", layers = {}, x_label = "evaluations", y_label = "best fitness so far" }
  local least, most = math.huge, -math.huge
  for i, contender in ipairs(comparison) do
    local layer = layer_of(contender)
    picture.layers[i] = layer
    least, most = math.min(least, table.unpack(layer.low)), math.max(most, table.unpack(layer.high))
  end
  -- An error that falls through many powers of ten would otherwise lie flat on the axis.
  picture.log_y = least > 0 and most > WIDE_SPAN * least or nil
  picture.title = "The median run, and the range of all"
  return picture
end
