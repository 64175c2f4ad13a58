-- Pictures of a sweep: error bars for each result, and mean curves for each series.
local plan = require("moonlab.sweep.plan")
local statistics = require("moonlab.support.statistics")
local summaries = require("moonlab.sweep.summary")

local M = {}

---The parameter with the most values goes along the x axis, and the others that vary make the series.
---@param summary moonlab.sweep.Summary
---@return string? along
---@return string[] varying
local function arrange(summary)
  local along, most, varying = nil, 0, {}
  for _, name in ipairs(summary.parameters) do
    local seen, count = {}, 0
    for _, group in ipairs(summary.groups) do
      local value = summaries.cell(group.parameters[name]) or ""
      if not seen[value] then
        count, seen[value] = count + 1, true
      end
    end
    if count > 1 then
      table.insert(varying, name)
    end
    if count > most then
      along, most = name, count
    end
  end
  return along, varying
end

---@param group moonlab.sweep.Group
---@param names string[]
---@param except? string
---@return string
local function name_of(group, names, except)
  local parameters = {}
  for _, name in ipairs(names) do
    if name ~= except then
      parameters[name] = group.parameters[name]
    end
  end
  return plan.label({ parameters = parameters })
end

---@param layer moonlab.plot.Layer
---@param x number
---@param estimate moonlab.sweep.Estimate
local function add_point(layer, x, estimate)
  local i = #layer.x + 1
  layer.x[i], layer.y[i], layer.low[i], layer.high[i] =
    x, estimate.mean, estimate.low or (0 / 0), estimate.high or (0 / 0)
end

---@param kind "line"|"points"
---@param name string
---@return moonlab.plot.Layer
local function new_layer(kind, name)
  return { kind = kind, x = {}, y = {}, low = {}, high = {}, name = name ~= "" and name or nil }
end

---@param summary moonlab.sweep.Summary
---@param result string
---@return table picture
local function curves(summary, result)
  local layers, _, varying = {}, arrange(summary)
  for place, group in ipairs(summary.groups) do
    layers[place] = new_layer("line", name_of(group, varying))
    for step = 1, math.maxinteger do
      local values = {}
      for _, run in ipairs(group.runs) do
        local series = run.results[result]
        if type(series) == "table" and series[step] then
          table.insert(values, series[step])
        end
      end
      if not values[1] then
        break
      end
      add_point(layers[place], step, statistics.estimate(values))
    end
  end
  return { form = "chart", layers = layers, x_label = "step", y_label = result }
end

local WIDE_RANGE, MANY_SERIES = 30, 10

---@param summary moonlab.sweep.Summary
---@param result string
---@return table picture
local function error_bars(summary, result)
  local along, varying = arrange(summary)
  local layers, by_name, names, places, least, most = {}, {}, {}, {}, math.huge, 0
  local numeric = along ~= nil
  for _, group in ipairs(summary.groups) do
    numeric = numeric and type(group.parameters[along]) == "number"
  end
  for _, group in ipairs(summary.groups) do
    local name, x = name_of(group, varying, along), summaries.cell(group.parameters[along]) or ""
    if not by_name[name] then
      by_name[name] = new_layer("points", name)
      layers[#layers + 1] = by_name[name]
    end
    if not (numeric or places[x]) then
      names[#names + 1], places[x] = x, #names + 1
    end
    x = places[x] or x --[[@as number]]
    least, most = math.min(least, x), math.max(most, x)
    if group.estimates[result] then
      add_point(by_name[name], x, group.estimates[result])
    end
  end
  for place = 1, #layers do
    local layer = layers[place]
    for i, x in ipairs(layer.x) do -- side by side, so that the bars do not cover one another
      layer.x[i] = numeric and x or x + (place - (#layers + 1) / 2) * 0.5 / #layers
    end
    if #layers > MANY_SERIES then
      layer.name, layer.index = nil, 1
    elseif numeric then
      layers[#layers + 1] = { kind = "line", x = layer.x, y = layer.y, index = place, marks = false }
    end
  end
  local log_x = numeric and least > 0 and most / least >= WIDE_RANGE
  return {
    form = "chart",
    layers = layers,
    names = not numeric and names or nil,
    x_label = along,
    y_label = result,
    log_x = log_x,
  }
end

---@param summary moonlab.sweep.Summary
---@param result string
---@return table? picture Nil for a result that is text.
function M.of_result(summary, result)
  for _, group in ipairs(summary.groups) do
    if group.estimates[result] then
      local picture = (summary.series[result] and curves or error_bars)(summary, result)
      picture.note = "Means over the seeds, with 95% intervals."
      return picture
    end
  end
  return nil
end

M.Summary = {
  {
    "results",
    function(summary)
      local panels = {}
      for _, result in ipairs(summary.results) do
        panels[#panels + 1] = M.of_result(summary, result)
      end
      return { form = "panels", panels = panels, title = summary.title }
    end,
  },
}

return M
