-- What any model can show: its answers over its data.
local axes = require("moonlab.plot.axis")
local palette = require("moonlab.plot.palette")

local M = {}

local CURVE_STEPS, MOST_CLASSES = 300, 30

---@param d any
---@return string[] numeric
---@return string[] all
function M.numeric_inputs(d)
  local numeric, all = {}, {}
  for _, name in ipairs(d.columns) do
    all[#all + 1] = name ~= d.target and name or nil
    numeric[#numeric + 1] = name ~= d.target and d:type(name) == "number" and name or nil
  end
  return numeric, all
end

---The rows as points, with a series for each group. Many different numbers are shaded instead.
---@param d any
---@param x_name string
---@param y_name string
---@param groups? any[] One for each row.
---@param order? any[] Of the groups.
---@return table picture With `places`, each group's series.
function M.scatter(d, x_name, y_name, groups, order)
  local xs, ys, layers, places = d:column(x_name), d:column(y_name), {}, {}
  local function layer_of(group)
    if not places[group] then
      places[group] = #layers + 1
      layers[#layers + 1] = { kind = "points", x = {}, y = {}, name = groups and tostring(group) }
    end
    return layers[places[group]]
  end
  for _, group in ipairs(order or {}) do
    layer_of(group)
  end
  for i = 1, #d do
    local group = groups and groups[i]
    if math.type(group) and not order and (group % 1 ~= 0 or #layers > MOST_CLASSES) then
      return M.shaded(d, x_name, y_name, groups --[[@as number[] ]])
    end
    local layer = layer_of(group == nil and "missing" or group)
    layer.x[#layer.x + 1], layer.y[#layer.x + 1] = xs[i] or (0 / 0), ys[i] or (0 / 0)
  end
  return { form = "chart", layers = layers, x_label = x_name, y_label = y_name, places = places }
end

---The rows as points, shaded by a number.
---@param d any
---@param x_name string
---@param y_name string
---@param values number[]
---@return table picture
function M.shaded(d, x_name, y_name, values)
  local picture, extent = M.scatter(d, x_name, y_name), axes.extent()
  axes.cover(extent, values, #d)
  picture.shading, picture.layers[1].colours = palette.shading(extent.low, extent.high), {}
  for i = 1, #d do
    picture.layers[1].colours[i] = picture.shading.colour(values[i])
  end
  return picture
end

---@param model any
---@param names string[]
---@param columns number[][]
---@return any[]
function M.predictions(model, names, columns)
  local rows = {}
  for i = 1, #columns[1] do
    rows[i] = { columns[1][i], columns[2] and columns[2][i] }
  end
  return model:predict(require("moonlab.data").table({ columns = names, rows = rows }))
end

---Paints the background with each point's predicted series.
---@param picture table From M.scatter.
---@param model any
function M.add_field(picture, model)
  local names = { picture.x_label, picture.y_label }
  function picture.field(xs, ys)
    local answers = M.predictions(model, names, { xs, ys })
    for i = 1, picture.shading and 0 or #xs do
      answers[i] = picture.places[answers[i]] or #picture.layers + 1
    end
    return answers
  end
end

---@param model any
---@param d any
---@param name string
---@return table picture
local function fitted_curve(model, d, name)
  local picture, extent, xs = M.scatter(d, name, d.target), axes.extent(), {}
  axes.cover(extent, picture.layers[1].x)
  for i = 0, CURVE_STEPS do
    xs[i + 1] = extent.low + (extent.high - extent.low) * (1.1 * i / CURVE_STEPS - 0.05)
  end
  local curve = { kind = "line", x = xs, y = M.predictions(model, { name }, { xs }), colour = palette.RED }
  -- A wild fit may leave the picture, but must not flatten the data.
  local data_y, curve_y = axes.extent(), axes.extent()
  axes.cover(data_y, picture.layers[1].y)
  axes.cover(curve_y, curve.y)
  local room = data_y.high - data_y.low
  if room > 0 and (curve_y.low < data_y.low - room or curve_y.high > data_y.high + room) then
    picture.y_range = { data_y.low - room, data_y.high + room }
  end
  picture.layers[2] = curve
  return picture
end

---@param model any
---@param settings table
---@return table? picture
local function regions(model, settings)
  local d = settings.data or model.data
  if not d then
    return nil
  end
  local inputs, all = M.numeric_inputs(d)
  local classes = model.classes
  local regresses = not classes and d:type(d.target) == "number" and model.task ~= "classify"
  if #inputs == 1 and #all == 1 and d:type(d.target) == "number" then
    return fitted_curve(model, d, inputs[1])
  elseif #inputs ~= 2 or #all ~= 2 then
    return nil
  end
  local picture = (regresses and M.shaded or M.scatter)(d, inputs[1], inputs[2], d:column(d.target), classes)
  M.add_field(picture, model)
  return picture
end

---A regression's answers against the true ones.
---@param model any
---@param settings table
---@return table? picture
local function predictions(model, settings)
  local d = settings.data or model.data
  if not d then
    return nil
  elseif model.classes or d:type(d.target) ~= "number" then
    return require("moonlab.learn.views").Confusion[1][2](require("moonlab.learn").confusion(model, d))
  end
  local points, extent = { kind = "points", x = {}, y = model:predict(d) }, axes.extent()
  local truths = d:column(d.target)
  for i = 1, #d do
    points.x[i] = truths[i] or (0 / 0)
  end
  axes.cover(extent, points.x)
  local ends = { extent.low, extent.high }
  local diagonal = { kind = "line", x = ends, y = ends, colour = palette.FAINT, dashed = true, marks = false }
  return { form = "chart", layers = { points, diagonal }, x_label = d.target, y_label = "predicted" }
end

M.VIEWS = { { "regions", regions }, { "predictions", predictions } }

return M
