-- Pictures of tensors, and of how they were computed.
local charts = require("moonlab.plot.charts")
local graphs = require("moonlab.tensor.views.graphs")
local native = require("moonlab.native.tensor")
local series = require("moonlab.plot.series")

---@param graph moonlab.tensor.Graph
---@param settings table
---@return table picture
local function whole_graph(graph, settings)
  return (graphs.picture(graph, settings))
end

---@param x moonlab.tensor.Tensor
---@param settings table
---@return table? picture
local function origin(x, settings)
  return x.size == 1 and x.gradient and whole_graph(require("moonlab.tensor.graph").of(x), settings) or nil
end

---@param x moonlab.tensor.Tensor
---@return table? picture
local function heatmap(x)
  return #x.shape == 2 and charts.heatmap(x:list()) or nil
end

---@param x moonlab.tensor.Tensor
---@return table? picture
local function images(x)
  local shape = x.shape
  if not (#shape == 3 or #shape == 4 and shape[4] == 1) then
    return nil
  end
  local count = math.min(shape[1], charts.MOST_IMAGES)
  local picture = charts.images(native.list(x:slice(1, count):reshape({ count, shape[2], shape[3] })))
  picture.note = charts.first_of(count, shape[1], "image") or picture.note
  return picture
end

---@param x moonlab.tensor.Tensor
---@return table? picture
local function line(x)
  return #x.shape == 1 and { form = "chart", layers = series.layers("plot", x:list(), "line") } or nil
end

return {
  Graph = { { "graph", whole_graph } },
  Tensor = {
    { "graph", origin, needs = "one number that was computed from a tensor that learns" },
    { "line", line, needs = "one axis" },
    { "heatmap", heatmap, needs = "two axes" },
    { "images", images, needs = "the shape {images, height, width}" },
  },
}
