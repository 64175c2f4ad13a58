-- What any model can show: its answers over its data.
local answers = require("moonlab.model.answers")
local axes = require("moonlab.plot.axis")
local palette = require("moonlab.plot.palette")
local protocol = require("moonlab.model.protocol")
local scatter = require("moonlab.plot.scatter")

local M = {}

local CURVE_STEPS, MOST_CLASSES = 300, 1000

---@param model any
---@param names string[]
---@param columns number[][]
---@return any[]
function M.predictions(model, names, columns)
  local rows = {}
  for i = 1, #columns[1] do
    rows[i] = { columns[1][i], columns[2] and columns[2][i] }
  end
  local d = require("moonlab.data").table({ columns = names, rows = rows })
  if protocol.is_model(model) then
    return model:predict(d)
  end
  local predict = answers.as_function(model, "predict")
  return require("moonlab.data.rows").map("plot", d, function(row)
    return predict(row)
  end)
end

---The rows to draw a model over, unless its answers are lists, such as coordinates. It raises when a script's own model
---answers otherwise than the target does.
---@param model any
---@param settings table
---@return any d
local function rows_to_draw(model, settings)
  local d = settings.data or model.data
  if not d or #d == 0 then
    return nil
  elseif protocol.is_model(model) then
    if not model.task and type(model:predict(d:head(1))[1]) == "table" then
      return nil
    end
    return d
  end
  answers.of("plot", model, d:complete(d.target):head(1))
  return d
end

---Paints the background with each point's predicted series.
---@param picture table From scatter.points.
---@param model any
function M.add_field(picture, model)
  local names = { picture.x_label, picture.y_label }
  function picture.field(xs, ys)
    local found = M.predictions(model, names, { xs, ys })
    if not picture.shading then
      for i = 1, #xs do
        found[i] = picture.places[found[i]] or #picture.layers + 1
      end
    end
    return found
  end
end

---@param model any
---@param d any
---@param name string
---@return table picture
local function fitted_curve(model, d, name)
  local picture, extent, xs = scatter.points(d, name, d.target), axes.extent(), {}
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
function M.regions(model, settings)
  local d = rows_to_draw(model, settings)
  if not d then
    return nil
  end
  local inputs, all = scatter.numeric_inputs(d)
  local classes = model.classes
  local regresses = not classes and d:type(d.target) == "number" and model.task ~= "classify"
  if #inputs == 1 and #all == 1 and d:type(d.target) == "number" then
    return fitted_curve(model, d, inputs[1])
  elseif #inputs ~= 2 or #all ~= 2 then
    return nil
  end
  local draw = regresses and scatter.shaded or scatter.points
  local picture = draw(d, inputs[1], inputs[2], d:column(d.target), classes)
  M.add_field(picture, model)
  return picture
end

---@param confusion moonlab.learn.Confusion
---@return table? picture
function M.matrix(confusion)
  local size, counts = #confusion.classes, {}
  if size > MOST_CLASSES then
    return nil
  end
  for i, row in ipairs(confusion.counts) do
    counts[i] = table.move(row, 1, size, 1, {})
  end
  local picture = require("moonlab.plot.charts").heatmap(counts)
  picture.row_names, picture.column_names, picture.shading = confusion.classes, confusion.classes, nil
  picture.x_label, picture.y_label = "predicted", "actual"
  picture.title = ("Accuracy %.1f%%"):format(100 * confusion.accuracy)
  return picture
end

---@param truths number[] It may have missing values.
---@param predicted number[]
---@param target string
---@return table picture
function M.against_truth(truths, predicted, target)
  local points, extent = { kind = "points", x = {}, y = predicted }, axes.extent()
  for i = 1, #predicted do
    points.x[i] = truths[i] or (0 / 0)
  end
  axes.cover(extent, points.x)
  local ends = { extent.low, extent.high }
  local diagonal = { kind = "line", x = ends, y = ends, colour = palette.FAINT, dashed = true, marks = false }
  return { form = "chart", layers = { points, diagonal }, x_label = target, y_label = "predicted" }
end

---A model's answers against the true ones.
---@param model any
---@param settings table
---@return table? picture
local function predictions(model, settings)
  local d = rows_to_draw(model, settings)
  if not d then
    return nil
  elseif model.classes or d:type(d.target) ~= "number" then
    d = answers.scorable(d, model.target)
    return M.matrix(require("moonlab.model.confusion").of(d, answers.of("plot", model, d)))
  end
  d = d:complete(d.target)
  local predicted = protocol.is_model(model) and model:predict(d) or answers.of("plot", model, d)
  return M.against_truth(d:column(d.target), predicted, d.target)
end

M.REGIONS = {
  "regions",
  M.regions,
  needs = "a model that gives one answer from one number or two, and its rows; give a loaded model { data = d }",
}

---Those of any table with a `predict`, after the views of its own kind.
M.Model = {
  M.REGIONS,
  {
    "predictions",
    predictions,
    needs = "a model that gives a number or one of 1,000 classes at most, and rows; give a loaded model { data = d }",
  },
}

return M
