-- A chart is a picture with the user's title, labels and sizes.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")

local M = {}

M.RANGE = options.custom("{ low, high }", function(range)
  local is_pair = options.list(options.number(-1e307, 1e307)).accepts(range) and #range == 2
  return is_pair and range[1] < range[2]
end, nil, "number[]")

M.DATASET = options.custom("a dataset", function(value)
  return kinds.of(value) == "moonlab.Dataset"
end, nil, "moonlab.Dataset")

---@param item moonlab.OptionType
---@return moonlab.OptionType
local function list_or_map(item)
  return options.custom("a list, or a map from the legend's names, of " .. item.wants, function(given)
    if type(given) ~= "table" then
      return false
    end
    for name, value in next, given do
      if type(name) ~= "string" or not item.accepts(value) then
        return options.list(item).accepts(given)
      end
    end
    return true
  end, nil, "string[]|table<string, string>")
end

local COLOUR = options.custom(
  ('colours such as "#0072b2", or %s'):format(table.concat(errors.names(palette.NAMED), ", ")),
  palette.parse
)
local LEGEND_PLACES = { "right", "above", "below", "top left", "top right", "bottom left", "bottom right", "none" }

-- These become fields of the picture as they are.
local FIELDS = {
  title = options.string():describe("Above it."),
  x_label = options.string():describe("Under the x axis."),
  y_label = options.string():describe("Beside the y axis."),
  log_x = options.boolean():describe("A logarithmic x axis."),
  log_y = options.boolean():describe("A logarithmic y axis."),
  x_range = M.RANGE:describe("`{ low, high }`; by default, that of the values."),
  y_range = M.RANGE:describe("The same for y."),
  width = options.integer(200, 4000):describe("In points, without the legend; 640 for a chart."),
  height = options.integer(150, 4000):describe("In points; 400 for a chart."),
  text_size = options.number(6, 48):describe("In points; 14. Lines and marks grow with the text."),
  legend = options.choice(LEGEND_PLACES):describe("Where the legend stands; to the right by default."),
}

---The options that any picture takes.
M.LOOKS = options.merge(FIELDS, {
  colours = list_or_map(COLOUR):describe("For the series in order, or by name; or those that a scale runs through."),
  name = options.string():describe("What the legend calls this chart's series, in an overlay too."),
  names = list_or_map(options.custom("strings", options.string().accepts)):describe(
    "New names in the legend: in order, or by the old names."
  ),
})

---Gives a picture the names and colours that fit it, and so too each of its panels.
---@param picture table A copy, whose fields are replaced.
---@param settings table
---@return boolean coloured
function M.name_and_colour(picture, settings)
  if picture.panels then
    local panels, coloured = {}, false
    for i, panel in ipairs(picture.panels) do
      panels[i] = options.merge(panel, { legend = settings.legend })
      coloured = M.name_and_colour(panels[i], settings) or coloured
    end
    picture.panels = panels
    return coloured
  end
  if settings.names then
    require("moonlab.plot.rename").each(picture, settings.names)
  end
  if settings.name then
    require("moonlab.plot.rename").whole(picture, settings.name)
  end
  return settings.colours ~= nil and require("moonlab.plot.recolour").apply(picture, settings.colours)
end

---@param picture table
---@param settings table
---@param option "names"|"colours"
local function refuse_unknown_names(picture, settings, option)
  if not settings[option] then
    return
  end
  local known = require("moonlab.plot.rename").in_legend(picture)
  for _, name in ipairs(errors.names(settings[option])) do
    if not options.choice(known).accepts(name) then
      errors.raise('plot: %s has "%s", which is not in the legend. %s', option, name, errors.suggest(name, known))
    end
  end
end

---@param picture table
---@param settings table
---@return table picture A copy, with the user's title, labels, sizes, names and colours.
function M.restyled(picture, settings)
  local copy = options.merge(picture, settings.log_x and picture.on_log_x and picture.on_log_x() or {})
  for name in next, FIELDS do
    if settings[name] ~= nil then
      copy[name] = settings[name]
    end
  end
  refuse_unknown_names(copy, settings, "names")
  if not M.name_and_colour(copy, settings) and settings.colours then
    errors.raise("plot: this picture has no series, legend or scale for the option colours to change.")
  end
  refuse_unknown_names(copy, settings, "colours")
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
