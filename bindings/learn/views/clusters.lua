-- Clusters among their rows, and k-means an assignment or a move at a time.
local axes = require("moonlab.plot.axis")
local charts = require("moonlab.plot.charts")
local models = require("moonlab.model.views")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local scatter = require("moonlab.plot.scatter")
local text = require("moonlab.support.text")

local M = {}

local MOST_POINTS = 1000 -- in a step

---@param clusters table
---@param d any
---@return string[]? names The columns that are numbers, if there are at least two.
function M.axes_of(clusters, d)
  if not d then
    return nil
  end
  local names = {}
  for _, name in ipairs(clusters.columns) do
    if d:type(name) == "number" then
      table.insert(names, name)
    end
  end
  return names[2] and names
end

---@param count integer
---@return integer[]
local function up_to(count)
  local numbers = {}
  for i = 1, count do
    numbers[i] = i
  end
  return numbers
end

---@param centres table<string, number>[]
---@param names string[]
---@return moonlab.plot.Layer
function M.centre_layer(centres, names)
  local layer = { kind = "points", x = {}, y = {}, name = "centres", colour = palette.INK, radius = 7, index = 9 }
  for i, centre in ipairs(centres) do
    layer.x[i], layer.y[i] = centre[names[1]], centre[names[2]]
  end
  return layer
end

---@param clusters table
---@return string?
local function note_for(clusters)
  return #clusters.columns > 2 and ("Two of %d columns."):format(#clusters.columns) or nil
end

---@param clusters table
---@param settings table
---@return table? picture
function M.picture(clusters, settings)
  local d = settings.data or clusters.data
  local names = M.axes_of(clusters, d)
  if not names then
    return nil
  end
  local picture = scatter.points(d, names[1], names[2], clusters:predict(d), up_to(clusters.k))
  if #clusters.columns == 2 then
    picture.square = true
    models.add_field(picture, clusters)
  end
  table.insert(picture.layers, M.centre_layer(clusters.centres or clusters.means, names))
  picture.title, picture.note = text.count(clusters.k, "cluster"), note_for(clusters)
  return picture
end

---Gives the picture of the rows in the clusters of one event, with the centres of that event or the next.
---@param clusters table
---@param names string[]
---@return fun(assigned: moonlab.learn.Assignment?, placed: moonlab.learn.Assignment): table
local function painter(clusters, names)
  local d, rows = clusters.data, {}
  for row = 1, #d, math.ceil(#d / MOST_POINTS) do
    table.insert(rows, row)
  end
  local sample, x, y = d:subset(rows), axes.extent(), axes.extent()
  for _, event in ipairs(clusters.trace) do
    axes.cover(x, M.centre_layer(event.centres, names).x)
    axes.cover(y, M.centre_layer(event.centres, names).y)
  end
  -- It draws nothing, and keeps the axes still when a centre begins far from the rows.
  local reach = { kind = "points", x = { x.low, x.high }, y = { y.low, y.high }, radius = 0, index = 1 }
  local note = #rows < #d and ("%s of the %s rows."):format(text.number(#rows), text.number(#d)) or nil
  return function(assigned, placed)
    local labels
    if assigned and assigned.labels then
      labels = {}
      for i, row in ipairs(rows) do
        labels[i] = assigned.labels[row]
      end
    end
    local picture = scatter.points(sample, names[1], names[2], labels, labels and up_to(clusters.k))
    picture.layers[1].colour = not labels and palette.FAINT or nil
    local centres = M.centre_layer(placed.centres, names)
    if assigned and assigned ~= placed then
      local from = M.centre_layer(assigned.centres, names)
      for i in ipairs(from.x) do
        local way = { kind = "line", x = { from.x[i], centres.x[i] }, y = { from.y[i], centres.y[i] }, marks = false }
        table.insert(picture.layers, options.merge(way, { colour = palette.INK }))
      end
    end
    centres.labels = up_to(clusters.k)
    table.insert(picture.layers, reach)
    table.insert(picture.layers, centres)
    picture.square, picture.note = #clusters.columns == 2, note or note_for(clusters)
    return picture
  end
end

---@param assigned moonlab.learn.Assignment?
---@param placed moonlab.learn.Assignment
---@return string
local function sentence_for(assigned, placed)
  if not assigned then
    return ("It starts with %s."):format(text.count(#placed.centres, "centre"))
  elseif assigned ~= placed then
    return ("Iteration %d. Each centre moves to the mean of its rows."):format(placed.iteration)
  end
  local change = placed.moved == 0 and " None changes its cluster, so k-means has settled."
    or (" That moves %s to another cluster."):format(text.count(placed.moved, "row"))
  local sentence = "Each row joins its nearest centre.%s The inertia is %s."
  return sentence:format(placed.iteration > 0 and change or "", text.number(placed.inertia))
end

---@param clusters table
---@return integer?
---@return function?
function M.steps(clusters)
  local trace = clusters.trace
  if not trace then
    return nil
  end
  local names = M.axes_of(clusters, clusters.data)
  local paint, shown = names and painter(clusters, names), names or clusters.encoder.names
  return 2 * #trace,
    function(step)
      local assigned, placed, rows = trace[step // 2], trace[(step + 1) // 2], {}
      for i, centre in ipairs(placed.centres) do
        rows[i] = { i, assigned and assigned.sizes[i], centre[shown[1]], centre[shown[2]] }
      end
      local sizes = charts.bar(assigned and assigned.sizes or { 0 })
      sizes.x_label, sizes.y_label = "cluster", "rows"
      return {
        sentence = sentence_for(assigned, placed),
        picture = paint and paint(assigned, placed) or sizes,
        header = { "centre", "rows", shown[1], shown[2] },
        rows = rows,
      }
    end
end

return M
