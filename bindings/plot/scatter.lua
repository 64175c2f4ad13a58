-- The rows of a dataset as points.
local axes = require("moonlab.plot.axis")
local palette = require("moonlab.plot.palette")

local M = {}

local MOST_CLASSES = 30

---@param d any
---@return string[] numeric
---@return string[] all
function M.numeric_inputs(d)
  local numeric, all = {}, {}
  for _, name in ipairs(d.columns) do
    if name ~= d.target then
      table.insert(all, name)
      if d:type(name) == "number" then
        table.insert(numeric, name)
      end
    end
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
function M.points(d, x_name, y_name, groups, order)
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
  local picture, extent = M.points(d, x_name, y_name), axes.extent()
  axes.cover(extent, values, #d)
  picture.shading, picture.layers[1].colours = palette.shading(extent.low, extent.high), {}
  for i = 1, #d do
    picture.layers[1].colours[i] = picture.shading.colour(values[i])
  end
  return picture
end

return M
