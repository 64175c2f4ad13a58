-- Pictures of logistic regression and support vector machines.
local axes = require("moonlab.plot.axis")
local charts = require("moonlab.plot.charts")
local models = require("moonlab.model.views")
local palette = require("moonlab.plot.palette")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local M = {}

local CELLS, MOST_WEIGHTS, MOST_RINGS = 70, 30, 300
local PLANE = "two classes, two columns of numbers, and the training rows or { data = d }"

---A function's values at the corners of a grid over the picture's points.
---@class moonlab.learn.Grid
---@field x number[]
---@field y number[]
---@field values number[]

---@param picture table
---@param values_of fun(d: moonlab.Dataset): number[]
---@return moonlab.learn.Grid
local function grid_over(picture, values_of)
  local across, up, grid, rows = axes.extent(), axes.extent(), { x = {}, y = {} }, {}
  for _, layer in ipairs(picture.layers) do
    axes.cover(across, layer.x)
    axes.cover(up, layer.y)
  end
  local function range_of(extent)
    local room = (extent.high > extent.low and extent.high - extent.low or 1) / 20
    return { extent.low - room, extent.high + room }
  end
  local x, y = range_of(across), range_of(up)
  for i = 1, (CELLS + 1) * (CELLS + 1) do
    grid.x[i] = x[1] + (x[2] - x[1]) * ((i - 1) % (CELLS + 1)) / CELLS
    grid.y[i] = y[1] + (y[2] - y[1]) * ((i - 1) // (CELLS + 1)) / CELLS
    rows[i] = { grid.x[i], grid.y[i] }
  end
  picture.x_range, picture.y_range = x, y
  local columns = { picture.x_label, picture.y_label }
  grid.values = values_of(require("moonlab.data").table({ columns = columns, rows = rows }))
  return grid
end

---@param name string
---@param colour integer
---@param thickness number
---@return moonlab.plot.Layer
local function contour(name, colour, thickness)
  local line = { kind = "line", x = {}, y = {}, marks = false, in_pieces = true }
  line.name, line.colour, line.thickness = name, colour, thickness
  return line
end

---Adds to a line the places where the values cross a level, by marching squares.
---@param line moonlab.plot.Layer
---@param grid moonlab.learn.Grid
---@param level number
local function add_contour(line, grid, level)
  for cell = 0, CELLS * CELLS - 1 do
    local first, crossings = cell // CELLS * (CELLS + 1) + cell % CELLS + 1, 0
    local corners = { first, first + 1, first + CELLS + 2, first + CELLS + 1, first }
    for side = 1, 4 do
      local from, to = corners[side], corners[side + 1]
      if (grid.values[from] > level) ~= (grid.values[to] > level) then
        local along = (level - grid.values[from]) / (grid.values[to] - grid.values[from])
        table.insert(line.x, grid.x[from] + along * (grid.x[to] - grid.x[from]))
        table.insert(line.y, grid.y[from] + along * (grid.y[to] - grid.y[from]))
        crossings = crossings + 1
        if crossings % 2 == 0 then
          table.insert(line.x, 0 / 0)
          table.insert(line.y, 0 / 0)
        end
      end
    end
  end
end

---The regions of two classes, with the boundary and the lines where the second's score is `edge` or minus that.
---@param model any
---@param settings table
---@param edge number
---@param name string Of those lines.
---@return table? picture
local function scored_regions(model, settings, edge, name)
  local picture = #model.schema.inputs == 2 and models.regions(model, settings)
  if not (picture and picture.field) then
    return nil
  elseif #model.classes == 2 then
    local grid = grid_over(picture, function(d)
      local scores = model:decision(d)
      for i = 1, #d do
        scores[i] = scores[i][model.classes[2]]
      end
      return scores
    end)
    local edges, boundary = contour(name, palette.SOFT, 1), contour("boundary", palette.INK, 2.2)
    add_contour(edges, grid, -edge)
    add_contour(edges, grid, edge)
    add_contour(boundary, grid, 0)
    table.move({ boundary, edges }, 1, 2, #picture.layers + 1, picture.layers)
  end
  return picture
end

---@param model moonlab.learn.Svm
---@param settings table
---@return table? picture
local function margins(model, settings)
  local picture = scored_regions(model, settings, 1, "margin")
  if not picture then
    return nil
  elseif model.data and not settings.data and #model.support <= MOST_RINGS then
    local support = model.data:subset(model.support)
    table.insert(picture.layers, {
      kind = "points",
      x = series.numbers("plot", "x", support:column(picture.x_label)),
      y = series.numbers("plot", "y", support:column(picture.y_label)),
      name = "support vectors",
      colour = palette.INK,
      ring = true,
      radius = 6.5,
      index = 1,
    })
  end
  picture.title = text.count(#model.support, "support vector")
  return picture
end

---The heaviest weights, each times its column's deviation so that they can be compared.
---@param model moonlab.learn.Logistic
---@return table? picture
local function weights(model)
  local layers, sizes, order = {}, {}, {}
  for i, term in ipairs(model.terms) do
    order[i], sizes[i] = i, 0
    for _, own in next, model.weights do
      sizes[i] = math.max(sizes[i], math.abs(own[term]) * model.encoder.features[i].spread)
    end
  end
  require("moonlab.native.core").sort(order, function(a, b)
    return sizes[a] > sizes[b]
  end)
  local names, classes = {}, {}
  for place, class in ipairs(model.classes) do
    if model.weights[class] and (place > 1 or #model.classes > 2) then
      local row = {}
      for i = 1, math.min(#order, MOST_WEIGHTS) do
        names[i] = model.terms[order[i]]
        row[i] = model.weights[class][names[i]] * model.encoder.features[order[i]].spread
      end
      table.insert(layers, row)
      table.insert(classes, class)
    end
  end
  if not names[1] then
    return nil
  end
  local picture = #layers == 1 and charts.bar({ y = layers[1], labels = names }) or charts.heatmap(layers)
  if #layers == 1 then
    picture.y_label = "log odds of " .. tostring(classes[1])
  else
    picture.row_names, picture.column_names = classes, names
  end
  picture.title = "The weights of the standardised columns"
  return picture
end

M.Svm = { { "margins", margins, needs = "two columns of numbers, and the training rows or { data = d }" } }

M.Logistic = {
  {
    "odds",
    function(model, settings)
      return #model.classes == 2 and scored_regions(model, settings, math.log(9), "10% and 90%") or nil
    end,
    needs = PLANE,
  },
  models.REGIONS,
  { "weights", weights },
  {
    "curves",
    function(model)
      local layers = { series.of_records(model.history or {}, "iteration", "objective") }
      return layers[1] and { form = "chart", layers = layers, x_label = "iteration", y_label = "objective" }
    end,
    needs = "a model that was just trained",
  },
}

return M
