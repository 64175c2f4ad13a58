-- Box plots, as Tukey drew them: quartiles, whiskers within one and a half boxes, and each value beyond them.
local axes = require("moonlab.plot.axis")
local core = require("moonlab.native.core")
local series = require("moonlab.plot.series")

local M = {}

local REACH, MOST_OUTLIERS = 1.5, 500

---@class moonlab.plot.Box
---@field median number
---@field lower number The first quartile.
---@field upper number The third.
---@field low number The end of the lower whisker.
---@field high number The end of the upper one.
---@field outliers number[]

---It lies on the straight line between the two nearest values, as in NumPy and R.
---@param sorted number[]
---@param share number
---@return number
local function quantile(sorted, share)
  local place = (#sorted - 1) * share + 1
  local below, above, part = sorted[math.floor(place)], sorted[math.ceil(place)], place % 1
  return below == above and below or below * (1 - part) + above * part
end

---@param sorted number[]
---@return moonlab.plot.Box
local function box_of(sorted)
  local box = { median = quantile(sorted, 0.5), lower = quantile(sorted, 0.25), upper = quantile(sorted, 0.75) }
  local reach, beyond = REACH * (box.upper + 0.0 - box.lower), {}
  box.low, box.high, box.outliers = box.lower, box.upper, {}
  for _, value in ipairs(sorted) do
    if value < box.lower - reach or value > box.upper + reach then
      table.insert(beyond, value)
    else
      box.low, box.high = math.min(box.low, value), math.max(box.high, value)
    end
  end
  -- More marks than these would only cover each other.
  local count = math.min(#beyond, MOST_OUTLIERS)
  for i = 1, count do
    box.outliers[i] = beyond[(i - 1) * (#beyond - 1) // math.max(1, count - 1) + 1]
  end
  return box
end

---@param given table
---@return table lists Each as a series, so that a list of two numbers is not taken for a point.
local function as_series(given)
  if type(given[1]) ~= "table" then
    return given
  end
  local lists = {}
  for i, list in ipairs(given) do
    lists[i] = type(list) == "table" and list.y == nil and { y = list } or list
  end
  return lists
end

---@param given table A list of numbers, or a list or a map of such lists.
---@param labels? string[]
---@return table picture
function M.picture(given, labels)
  local picture, skipped = { form = "chart", layers = {}, names = {}, boxed = true, keyless = true }, 0
  for place, list in ipairs(series.layers("plot.box", as_series(given), "points")) do
    local sorted = {}
    for _, value in ipairs(list.y) do
      if math.abs(value) < math.huge then
        table.insert(sorted, value)
      end
    end
    core.sort(sorted)
    skipped = skipped + #list.y - #sorted
    local name = tostring(labels and labels[place] or list.name or place)
    local layer = { kind = "boxes", name = name, x = {}, y = {}, low = {}, high = {}, boxes = {} }
    if sorted[1] then
      layer.x[1], layer.boxes[1], layer.low[1], layer.high[1] = place, box_of(sorted), sorted[1], sorted[#sorted]
      layer.y[1] = layer.boxes[1].median
    end
    picture.layers[place], picture.names[place] = layer, name
  end
  picture.note = axes.left_out_note(skipped)
  return picture
end

---A box as a line of text, such as "├──▒▒█▒▒──┤  ·".
---@param box moonlab.plot.Box
---@param axis moonlab.plot.Axis
---@param columns integer
---@return string
function M.line(box, axis, columns)
  local marks = {}
  local function fill(from, to, mark)
    local function column(value)
      return math.floor(math.max(0, math.min(1, axis.share(value) or 0)) * (columns - 1)) + 1
    end
    for place = column(from), column(to) do
      marks[place] = mark
    end
  end
  for place = 1, columns do
    marks[place] = " "
  end
  for _, value in ipairs(box.outliers) do
    fill(value, value, "·")
  end
  fill(box.low, box.high, "─")
  fill(box.low, box.low, "├")
  fill(box.high, box.high, "┤")
  fill(box.lower, box.upper, "▒")
  fill(box.median, box.median, "█")
  return table.concat(marks)
end

return M
