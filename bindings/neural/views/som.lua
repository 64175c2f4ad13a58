-- Pictures of a self-organising map, and of units that compete without a grid.
local charts = require("moonlab.plot.charts")
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")
local scatter = require("moonlab.plot.scatter")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local M = {}

local MOST_IMAGES, MOST_CLASSES = 400, 30

---@param map table
---@return table? picture
function M.images(map)
  local schema, names, images = map.encoder.schema, map.encoder.names, {}
  if not schema.width then
    return nil
  end
  for unit = 1, math.min(map.k, MOST_IMAGES) do
    images[unit] = charts.photograph(schema, function(place)
      return map.centres[unit][names[place]]
    end)
  end
  return {
    form = "images",
    images = images,
    columns = map.grid and map.width or nil,
    note = charts.first_of(#images, map.k, "unit"),
    title = "Each unit's weights",
  }
end

---The units among the rows, joined as on their grid.
---@param map table
---@param settings table
---@return table? picture
function M.centres(map, settings)
  local d, x, y = settings.data or map.data, map.encoder.names[1], map.encoder.names[2]
  if not map.grid then
    return require("moonlab.learn.views").Clusters[1][2](map, settings)
  elseif not d or x ~= map.columns[1] or not y or y ~= map.columns[2] or (#map.columns > 2 and not settings.view) then
    return nil
  end
  local picture = scatter.points(d, x, y)
  picture.layers[1].name, picture.layers[1].colour = "rows", palette.tint(palette.BLUE, 0.45)
  local function add_line(first, last, step)
    local line = { kind = "line", x = {}, y = {}, colour = palette.RED, index = 2, thickness = 1.4, radius = 3.2 }
    for unit = first, last, step do
      line.x[#line.x + 1], line.y[#line.y + 1] = map.centres[unit][x], map.centres[unit][y]
    end
    line.name, line.marks = #picture.layers == 1 and "units" or nil, map.k <= MOST_IMAGES
    table.insert(picture.layers, line)
  end
  if map.width > 1 then
    for first = 1, map.k, map.width do
      add_line(first, first + map.width - 1, 1)
    end
  end
  if map.height > 1 or map.width == 1 then
    for first = 1, map.width do
      add_line(first, map.k, map.width)
    end
  end
  picture.note = #map.columns > 2 and ("Two of %d columns."):format(#map.columns) or nil
  return picture
end

---@param map table
---@param settings table
---@return table? picture
function M.classes(map, settings)
  local d = settings.data or map.data
  if not d or not (map.left_out or d:type(d.target) == "category") then
    return nil
  end
  local majorities, sizes, places, keys, targets = map:majorities(d), {}, {}, {}, d:column(d.target)
  for row, unit in ipairs(map:predict(d)) do
    local class = targets[row]
    sizes[unit] = (sizes[unit] or 0) + 1
    if class ~= nil and not places[class] then
      places[class] = #keys + 1
      local name, colour = figures.label(class), palette.tint(palette.series(#keys + 1), 0.55)
      keys[#keys + 1] =
        { name = name, colour = colour, symbol = text.width(name) == 1 and name or string.char(65 + #keys % 26) }
    end
  end
  local picture = { form = "cells", columns = map.width, rows = map.height, keys = keys, width = 480, height = 480 }
  function picture.cell(x, y)
    local unit = (y - 1) * map.width + x
    local key = keys[places[majorities[unit]]]
    return key and key.colour or palette.PAPER, key and key.symbol, key and text.count(sizes[unit], "row")
  end
  function picture.symbol(x, y)
    local key = keys[places[majorities[(y - 1) * map.width + x]]]
    return key and key.symbol or "·"
  end
  picture.title = "Each unit's commonest class"
  return #keys <= MOST_CLASSES and picture or nil
end

---Ultsch's U-matrix: ridges of long distances part the clusters.
---@param map table
---@return table picture
function M.distances(map)
  local features, names, rows = map.encoder.features, map.encoder.names, {}
  local function between(a, b)
    local squared = 0
    for i, name in ipairs(names) do
      squared = squared + ((map.centres[a][name] - map.centres[b][name]) / features[i].spread) ^ 2
    end
    return math.sqrt(squared)
  end
  for unit = 1, map.k do
    local x, y, sum, count = (unit - 1) % map.width + 1, (unit - 1) // map.width + 1, 0, 0
    for _, neighbour in ipairs({ { x - 1, y }, { x + 1, y }, { x, y - 1 }, { x, y + 1 } }) do
      local across, down = neighbour[1], neighbour[2]
      if across >= 1 and across <= map.width and down >= 1 and down <= map.height then
        sum, count = sum + between(unit, (down - 1) * map.width + across), count + 1
      end
    end
    rows[y] = rows[y] or {}
    rows[y][x] = sum / math.max(count, 1)
  end
  local picture = charts.heatmap(rows)
  picture.title = "How far each unit is from its neighbours"
  picture.stretch, picture.width, picture.height = false, 480, 480
  return picture
end

---@param map table
---@return table picture
function M.curves(map)
  local layers = { series.of_records(map.history, "epoch", "distance") }
  return { form = "chart", layers = layers, x_label = "epoch", y_label = "distance from the winner" }
end

return M
