-- Pictures of principal components.
local charts = require("moonlab.plot.charts")
local palette = require("moonlab.plot.palette")
local scatter = require("moonlab.plot.scatter")

local MOST_BARS, MOST_IMAGES = 30, 16

---@param model moonlab.learn.Components
---@param settings table
---@return table? picture
local function projection(model, settings)
  local d = settings.data or model.data
  if not d or #model.explained < 2 then
    return nil
  end
  d = model:transform(d)
  local has_target = not d.target:find("^pc%d+$")
  local picture = scatter.points(d, "pc1", "pc2", has_target and d:column(d.target) or nil)
  picture.x_label = ("pc1, %.1f%% of the variance"):format(100 * model.explained[1])
  picture.y_label = ("pc2, %.1f%%"):format(100 * model.explained[2])
  return picture
end

---@param model moonlab.learn.Components
---@return table picture
local function explained(model)
  local shares, so_far = {}, { kind = "line", x = {}, y = {}, name = "so far" }
  for i, share in ipairs(model.explained) do
    shares[i], so_far.x[i], so_far.y[i] = share, i, (so_far.y[i - 1] or 0) + share
  end
  local kind = #shares <= MOST_BARS and "bars" or "line"
  local each = { kind = kind, x = so_far.x, y = shares, name = "each", breadth = 0.7 }
  return { form = "chart", layers = { each, so_far }, x_label = "component", y_label = "share of the variance" }
end

---@param model moonlab.learn.Components
---@param place integer
---@return number[]
local function direction_of(model, place)
  local direction = {}
  for i, name in ipairs(model.encoder.names) do
    direction[i] = model.components[place][name]
  end
  return direction
end

---@param model moonlab.learn.Components
---@return table picture
local function directions(model)
  local schema, rows, names, images = model.encoder.schema, {}, {}, {}
  for place = 1, math.min(#model.components, MOST_IMAGES) do
    rows[place], names[place] = direction_of(model, place), "pc" .. place
  end
  if not schema.height then
    local picture = charts.heatmap(rows)
    picture.row_names, picture.column_names = names, model.encoder.names
    return picture
  end
  for place, direction in ipairs(rows) do
    local largest = 0
    for _, weight in ipairs(direction) do
      largest = math.max(largest, math.abs(weight))
    end
    local shading = palette.shading(-largest, largest)
    local function colour(x, y)
      return shading.colour(direction[((y - 1) * schema.width + x - 1) * schema.channels + 1])
    end
    images[place] = { width = schema.width, height = schema.height, colour = colour, label = names[place] }
  end
  return { form = "images", images = images, title = "The first components" }
end

return {
  { "projection", projection, needs = "two components, and the training rows or { data = d }" },
  { "explained", explained },
  { "components", directions },
}
