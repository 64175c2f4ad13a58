-- The calls that make a chart of numbers.
local chart = require("moonlab.plot.chart")
local charts = require("moonlab.plot.charts")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local series = require("moonlab.plot.series")

---@alias moonlab.plot.Values number[]|number[][]|moonlab.plot.Series|moonlab.plot.Series[]|table<string, any>

local VALUES = { "values", "moonlab.plot.Values" }
local NAMES = options.table():describe(nil, "string[]")

---Takes `xs, ys, options` as well as `values, options`.
---@param values any
---@param second any
---@param third any
---@return any values
---@return any options
local function xs_with_ys(values, second, third)
  if type(second) == "table" and (second[1] ~= nil or second.n ~= nil) then
    return { x = values, y = second }, third
  end
  return values, second
end

declare.call({
  name = "plot.line",
  help = "A line chart. It takes a list of numbers, a list of `{ x, y }`, a series, or a list or a map of these;\n"
    .. "also `plot.line(xs, ys, options)`.",
  example = "plot.show(plot.line({ squares = { 1, 4, 9, 16 }, cubes = { 1, 8, 27, 64 } }, { log_y = true }))",
  takes = { VALUES },
  arrange = xs_with_ys,
  overloads = { "fun(xs: any[], ys: number[], options?: $Options): moonlab.plot.Chart" },
  options = chart.LOOKS,
  gives = "moonlab.plot.Chart",
  run = function(values, settings)
    return chart.new({ form = "chart", layers = series.layers("plot.line", values, "line") }, settings)
  end,
})

declare.call({
  name = "plot.scatter",
  help = "A scatter chart. It takes what `plot.line` does. Over 5,000 points are drawn as their density.",
  example = "plot.show(plot.scatter({ 1, 2, 4 }, { 3, 5, 6 }))",
  takes = { VALUES },
  arrange = xs_with_ys,
  overloads = { "fun(xs: any[], ys: number[], options?: $Options): moonlab.plot.Chart" },
  options = chart.LOOKS,
  gives = "moonlab.plot.Chart",
  run = function(values, settings)
    return chart.new({ form = "chart", layers = series.layers("plot.scatter", values, "points") }, settings)
  end,
})

declare.call({
  name = "plot.bar",
  help = "A bar chart of `{ name = value }`, of a list of numbers, or of several series side by side.",
  example = 'plot.show(plot.bar(tree.gains(data.load("restaurant"))))',
  takes = { { "values", options.table():describe(nil, "moonlab.plot.Values") } },
  options = options.merge(chart.LOOKS, { labels = NAMES:describe("The names of the bars.") }),
  gives = "moonlab.plot.Chart",
  run = function(values, settings)
    local picture = charts.bar(values)
    for i, name in ipairs(picture.names) do
      picture.names[i] = (settings.labels or {})[i] or name
    end
    return chart.new(picture, settings)
  end,
})

declare.call({
  name = "plot.histogram",
  help = "A histogram of a list of numbers, or of a map of such lists.",
  example = 'plot.show(plot.histogram(data.load("iris"):column("petal_length")))',
  takes = { VALUES },
  options = options.merge(chart.LOOKS, {
    bins = options.integer(1, 10000):describe("How many; by default it depends on the values, with round edges."),
  }),
  gives = "moonlab.plot.Chart",
  run = function(values, settings)
    return chart.new(charts.histogram(values, settings.bins), settings)
  end,
})

declare.call({
  name = "plot.box",
  help = "A box plot of a list of numbers, or of a list or a map of such lists. A box holds the middle half of the\n"
    .. "values, with a line at the median. Whiskers reach up to 1.5 boxes further, and values beyond are dots.",
  example = "plot.show(plot.box({ before = { 3, 4, 4, 5, 12 }, after = { 5, 6, 7, 7, 8 } }))",
  takes = { { "values", options.table():describe(nil, "moonlab.plot.Values") } },
  options = options.merge(chart.LOOKS, { labels = NAMES:describe("The names of the boxes.") }),
  gives = "moonlab.plot.Chart",
  run = function(values, settings)
    return chart.new(require("moonlab.plot.boxes").picture(values, settings.labels), settings)
  end,
})

declare.call({
  name = "plot.heatmap",
  help = "A heat map of a list of rows.",
  example = 'plot.show(plot.heatmap({ { 1, 2 }, { 3, 4 } }, { rows = { "top", "bottom" } }))',
  takes = { { "rows", "number[][]" } },
  options = options.merge(chart.LOOKS, {
    rows = NAMES:describe("The names of the rows."),
    columns = NAMES:describe("The names of the columns."),
    range = chart.RANGE:describe("The values at the two ends of the colour scale."),
  }),
  gives = "moonlab.plot.Chart",
  run = function(rows, settings)
    local picture = charts.heatmap(rows, settings.range)
    for _, side in ipairs({ "rows", "columns" }) do
      if settings[side] and #settings[side] ~= picture[side] then
        errors.raise("plot.heatmap: there are %d %s, and %d names for them.", picture[side], side, #settings[side])
      end
    end
    picture.row_names, picture.column_names = settings.rows, settings.columns
    return chart.new(picture, settings)
  end,
})

declare.call({
  name = "plot.images",
  help = "A grid of up to 64 images: those of a dataset, or a list of matrices.",
  example = 'plot.show(plot.images(data.load("digits"):head(4)))',
  takes = { { "images", "moonlab.Dataset|number[][][]" } },
  options = options.merge(chart.LOOKS, {
    labels = NAMES:describe("One under each image."),
    columns = options.integer(1, 64):describe("Images in a row."),
  }),
  gives = "moonlab.plot.Chart",
  run = function(images, settings)
    local picture
    if kinds.of(images) == "moonlab.Dataset" then
      picture = require("moonlab.plot.choose").picture("plot.images", images, { view = "images" })
    else
      picture = charts.images(options.argument("plot.images", "the images", images, options.table()))
    end
    for i, image in ipairs(picture.images) do
      if settings.labels and settings.labels[i] ~= nil then
        image.label = tostring(settings.labels[i])
      end
    end
    picture.columns = settings.columns
    return chart.new(picture, settings)
  end,
})
