---Pictures of results, models and numbers: in the terminal, as files, and as pages that step through a run.
---@class moonlab.plot
local M = {}

local charts = require("moonlab.plot.charts")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local series = require("moonlab.plot.series")
local views = require("moonlab.plot.choose")

---What any picture takes.
---@class moonlab.plot.Options
---@field title? string Above it.
---@field x_label? string Under the x axis.
---@field y_label? string Beside the y axis.
---@field log_x? boolean A logarithmic x axis.
---@field log_y? boolean A logarithmic y axis.
---@field x_range? number[] `{ low, high }`; by default, that of the values.
---@field y_range? number[] The same for y.
---@field width? integer In points, without the legend; 640 for a chart.
---@field height? integer In points; 400 for a chart.

local RANGE = options.custom("{ low, high }", function(range)
  local is_pair = options.list(options.number(-1e307, 1e307)).accepts(range) and #range == 2
  return is_pair and range[1] < range[2]
end)

local LOOKS = {
  title = options.string(),
  x_label = options.string(),
  y_label = options.string(),
  log_x = options.boolean(),
  log_y = options.boolean(),
  x_range = RANGE,
  y_range = RANGE,
  width = options.integer(200, 4000),
  height = options.integer(150, 4000),
}

---@class moonlab.plot.DrawOptions: moonlab.plot.Options
---@field view? string Another picture than the usual one, such as "regions" or "filters".
---@field data? moonlab.Dataset The rows to draw a model over; by default those that it was trained on.
---@field row? table|integer The input for a net's feature maps; the first row by default.
---@field layer? integer The layer for a net's filters or feature maps.
---@field nodes? integer The most nodes of a graph or a tree to draw; 60 by default, and at most 1,000.

local DRAWING = options.merge(LOOKS, {
  view = options.string(),
  data = options.custom("a dataset", function(value)
    return kinds.of(value) == "moonlab.Dataset"
  end),
  row = options.either(options.integer(1), options.table()),
  layer = options.integer(1),
  nodes = options.integer(1, 1000, 60),
})

---@param picture table
---@param settings table
---@return table picture A copy, with the user's title, labels and sizes.
local function restyled(picture, settings)
  local copy = {}
  for name, value in next, picture do
    copy[name] = value
  end
  for name in next, LOOKS do
    if settings[name] ~= nil then
      copy[name] = settings[name]
    end
  end
  return copy
end

---@param caller string
---@param thing any
---@param given table?
---@return table picture
---@return table settings
local function picture_of(caller, thing, given)
  local settings = options.check(caller, given, DRAWING)
  return restyled(views.picture(caller, thing, settings), settings), settings
end

---A chart. It prints as a drawing in text.
---@class moonlab.plot.Chart
---@field package picture table
local Chart = kinds.define("plot.Chart", function(chart)
  return require("moonlab.plot.terminal").text(chart.picture, { width = 80, coloured = false })
end)

---@param picture table
---@param settings table
---@return moonlab.plot.Chart
local function chart_of(picture, settings)
  return setmetatable({ picture = restyled(picture, settings) }, Chart)
end

---@alias moonlab.plot.Values number[]|number[][]|moonlab.plot.Series|moonlab.plot.Series[]|table<string, any>

---@param caller string
---@param kind "line"|"points"
---@param values any
---@param second any
---@param third any
---@return moonlab.plot.Chart
local function xy_chart(caller, kind, values, second, third)
  if type(second) == "table" and (second[1] ~= nil or second.n ~= nil) then
    values, second = { x = values, y = second }, third
  end
  return chart_of(
    { form = "chart", layers = series.layers(caller, values, kind) },
    options.check(caller, second, LOOKS)
  )
end

---A line chart. It takes a list of numbers, a list of `{ x, y }`, a series, or a list or a map of these;
---also `plot.line(xs, ys, options)`.
---```lua
---plot.show(plot.line({ squares = { 1, 4, 9, 16 }, cubes = { 1, 8, 27, 64 } }, { log_y = true }))
---```
---@param values moonlab.plot.Values
---@param settings? moonlab.plot.Options|number[]
---@param ... moonlab.plot.Options The options, after xs and ys.
---@return moonlab.plot.Chart
function M.line(values, settings, ...)
  return xy_chart("plot.line", "line", values, settings, ...)
end

---A scatter chart. It takes what `plot.line` does. Over 5,000 points are drawn as their density.
---@param values moonlab.plot.Values
---@param settings? moonlab.plot.Options|number[]
---@param ... moonlab.plot.Options The options, after xs and ys.
---@return moonlab.plot.Chart
function M.scatter(values, settings, ...)
  return xy_chart("plot.scatter", "points", values, settings, ...)
end

---@class moonlab.plot.BarOptions: moonlab.plot.Options
---@field labels? string[] The names of the bars.

local BARS = options.merge(LOOKS, { labels = options.table() })

---A bar chart of `{ name = value }`, of a list of numbers, or of several series side by side.
---```lua
---plot.show(plot.bar(tree.gains(data.load("restaurant"))))
---```
---@param values moonlab.plot.Values
---@param settings? moonlab.plot.BarOptions
---@return moonlab.plot.Chart
function M.bar(values, settings)
  local picture = charts.bar(options.argument("plot.bar", "the values", values, options.table()))
  settings = options.check("plot.bar", settings, BARS)
  for i, name in ipairs(picture.names) do
    picture.names[i] = (settings.labels or {})[i] or name
  end
  return chart_of(picture, settings)
end

---@class moonlab.plot.HistogramOptions: moonlab.plot.Options
---@field bins? integer How many; by default it depends on the values, and their edges are round.

local HISTOGRAM = options.merge(LOOKS, { bins = options.integer(1, 10000) })

---A histogram of a list of numbers, or of a map of such lists.
---@param values moonlab.plot.Values
---@param settings? moonlab.plot.HistogramOptions
---@return moonlab.plot.Chart
function M.histogram(values, settings)
  settings = options.check("plot.histogram", settings, HISTOGRAM)
  return chart_of(charts.histogram(values, settings.bins), settings)
end

---@class moonlab.plot.HeatmapOptions: moonlab.plot.Options
---@field rows? string[] Their names.
---@field columns? string[] Their names.
---@field range? number[] The values at the two ends of the colour scale.

local HEATMAP = options.merge(LOOKS, { rows = options.table(), columns = options.table(), range = RANGE })

---A heat map of a list of rows.
---@param rows number[][]
---@param settings? moonlab.plot.HeatmapOptions
---@return moonlab.plot.Chart
function M.heatmap(rows, settings)
  settings = options.check("plot.heatmap", settings, HEATMAP)
  local picture = charts.heatmap(rows, settings.range)
  for option, field in next, { rows = "row_names", columns = "column_names" } do
    if settings[option] and #settings[option] ~= picture[option] then
      errors.raise("plot.heatmap: there are %d %s, and %d names for them.", picture[option], option, #settings[option])
    end
    picture[field] = settings[option]
  end
  return chart_of(picture, settings)
end

---@class moonlab.plot.ImagesOptions: moonlab.plot.Options
---@field labels? string[] One under each image.
---@field columns? integer Images in a row.

local IMAGES = options.merge(LOOKS, { labels = options.table(), columns = options.integer(1, 64) })

---A grid of up to 64 images: those of a dataset, or a list of matrices.
---@param images moonlab.Dataset|number[][][]
---@param settings? moonlab.plot.ImagesOptions
---@return moonlab.plot.Chart
function M.images(images, settings)
  settings = options.check("plot.images", settings, IMAGES)
  local picture = kinds.of(images) == "moonlab.Dataset" and views.picture("plot.images", images, { view = "images" })
    or charts.images(options.argument("plot.images", "the images", images, options.table()), settings.labels)
  for i, image in ipairs(picture.images) do
    image.label = (settings.labels or {})[i] ~= nil and tostring(settings.labels[i]) or image.label
  end
  picture.columns = settings.columns
  return chart_of(picture, settings)
end

---The decision regions of a model of two numbers, or the curve of a model of one, over a dataset.
---@param model any Anything with `predict(dataset)`.
---@param dataset? moonlab.Dataset By default, what it was trained on.
---@param settings? moonlab.plot.Options
---@return moonlab.plot.Chart
function M.regions(model, dataset, settings)
  settings = options.check("plot.regions", settings, LOOKS)
  local wanted =
    { view = "regions", data = dataset and options.argument("plot.regions", "the data", dataset, DRAWING.data) }
  return chart_of(views.picture("plot.regions", model, wanted), settings)
end

---Charts on one pair of axes, such as points and a line through them. The first gives the title and labels.
---Of several runs, such as those of `ga.climb` and `ga.evolve`, it draws one named line each, over the same unit.
---@param things any[] Charts, or things whose pictures are charts.
---@param settings? moonlab.plot.Options
---@return moonlab.plot.Chart
function M.overlay(things, settings)
  local pictures = {}
  for i, thing in ipairs(options.argument("plot.overlay", "the charts", things, options.list(options.any()))) do
    pictures[i] = picture_of("plot.overlay", thing)
  end
  return chart_of(require("moonlab.plot.overlay").join(pictures), options.check("plot.overlay", settings, LOOKS))
end

---@class moonlab.plot.PanelsOptions: moonlab.plot.Options
---@field columns? integer Pictures in a row; 2 by default.

local PANELS = options.merge(LOOKS, { columns = options.integer(1, 64) })

---Several pictures side by side. `width` and `height` are those of each.
---@param things any[]
---@param settings? moonlab.plot.PanelsOptions
---@return moonlab.plot.Chart
function M.panels(things, settings)
  settings = options.check("plot.panels", settings, PANELS)
  local panels = {}
  for i, thing in ipairs(options.argument("plot.panels", "the things", things, options.list(options.any()))) do
    panels[i] = picture_of("plot.panels", thing, { width = settings.width, height = settings.height })
  end
  return chart_of({ form = "panels", panels = panels, columns = settings.columns }, settings)
end

---A thing's picture as a chart, with these options fixed: for `overlay` and `panels`.
---@param thing any
---@param settings? moonlab.plot.DrawOptions
---@return moonlab.plot.Chart
function M.of(thing, settings)
  return chart_of(picture_of("plot.of", thing, settings))
end

---Draws a result, a model, a dataset or a chart in the terminal.
---@param thing any
---@param settings? moonlab.plot.DrawOptions
function M.show(thing, settings)
  local display = require("moonlab.plot.display")
  if display.show then
    local picture, checked = picture_of("plot.show", thing, settings)
    return display.show(picture, thing, checked)
  end
  local columns = require("moonlab.native.system").terminal(1) or 80
  local screen = { width = math.max(30, math.min(columns, 110)), coloured = require("moonlab.support.colour").wanted() }
  print(require("moonlab.plot.terminal").text(picture_of("plot.show", thing, settings), screen))
end

---Writes a picture in the format that the ending names: .svg, .png, .pdf, .txt, .dot for a graph or a tree,
---or .html for a page, which steps through a traced run.
---```lua
---plot.save(tree.id3(data.load("restaurant")), "restaurant.svg")
---```
---@param thing any
---@param path string
---@param settings? moonlab.plot.DrawOptions
function M.save(thing, path, settings)
  local formats = require("moonlab.plot.formats")
  local ending = (options.argument("plot.save", "the path", path, options.path):match("%.(%w+)$") or ""):lower()
  if not formats[ending] then
    errors.raise('plot.save: "%s" must end in .%s.', path, table.concat(errors.names(formats), ", ."))
  end
  local picture, checked = picture_of("plot.save", thing, settings)
  require("moonlab.support.files").write(path, formats[ending](picture, thing, checked))
end

return M
