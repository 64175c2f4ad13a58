-- A chart is a picture with the user's title, labels and sizes.
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")

local M = {}

M.RANGE = options.custom("{ low, high }", function(range)
  local is_pair = options.list(options.number(-1e307, 1e307)).accepts(range) and #range == 2
  return is_pair and range[1] < range[2]
end, nil, "number[]")

M.DATASET = options.custom("a dataset", function(value)
  return kinds.of(value) == "moonlab.Dataset"
end, nil, "moonlab.Dataset")

---The options that any picture takes.
M.LOOKS = {
  title = options.string():describe("Above it."),
  x_label = options.string():describe("Under the x axis."),
  y_label = options.string():describe("Beside the y axis."),
  log_x = options.boolean():describe("A logarithmic x axis."),
  log_y = options.boolean():describe("A logarithmic y axis."),
  x_range = M.RANGE:describe("`{ low, high }`; by default, that of the values."),
  y_range = M.RANGE:describe("The same for y."),
  width = options.integer(200, 4000):describe("In points, without the legend; 640 for a chart."),
  height = options.integer(150, 4000):describe("In points; 400 for a chart."),
}

---@param picture table
---@param settings table
---@return table picture A copy, with the user's title, labels and sizes.
function M.restyled(picture, settings)
  local copy = options.merge(picture, settings.log_x and picture.on_log_x and picture.on_log_x() or {})
  for name in next, M.LOOKS do
    if settings[name] ~= nil then
      copy[name] = settings[name]
    end
  end
  return copy
end

---A chart. It prints as a drawing in text.
---@class moonlab.plot.Chart
---@field package picture table
local Chart = kinds.define("plot.Chart", function(chart)
  return require("moonlab.plot.terminal").text(chart.picture, { width = 80, coloured = false })
end)

---@param picture table
---@param settings? table
---@return moonlab.plot.Chart
function M.new(picture, settings)
  return setmetatable({ picture = M.restyled(picture, settings or {}) }, Chart)
end

return M
