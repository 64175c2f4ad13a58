-- The charts that scripts make, as pictures.
local axes = require("moonlab.plot.axis")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local M = {}

---@param given table
---@return table picture
function M.bar(given)
  local labels = given.labels
  if given[1] == nil and given.y == nil and type(given[next(given) or 1]) == "number" then
    local values = {}
    labels = {}
    for name, value in core.pairs(given) do
      labels[#labels + 1], values[#labels + 1] = name, value
    end
    given = values
  end
  local layers, names = series.layers("plot.bar", given, "bars"), {}
  for _, layer in ipairs(layers) do
    labels = labels or layer.labels
    for i, x in ipairs(layer.x) do
      names[i] = labels and labels[i] or x
    end
  end
  return { form = "chart", layers = series.as_bars(layers), names = names }
end

---Bins have round edges, unless their number is given. Each holds its left edge, and the last both.
---@param extent moonlab.plot.Extent
---@param count integer Of values.
---@param bins integer?
---@return number first
---@return number width
---@return integer bins
local function bins_for(extent, count, bins)
  local low, high = math.max(extent.low, -1e307), math.min(extent.high, 1e307)
  if high - low <= math.max(math.abs(high) * 1e-12, 1e-300) then
    local width = low < math.huge and math.max(1, math.abs(low) * 0.1) or 1
    return low < math.huge and low - width / 2 or 0, width, 1
  elseif bins then
    return low, (high - low) / bins, bins
  end
  local width = axes.round_step((high - low) / math.min(80, 3 * count ^ (1 / 3)))
  if extent.whole and width <= 1 then
    return low - 0.5, 1, math.floor(high - low) + 1
  end
  local first = low // width * width
  return first, width, math.max(1, math.ceil((high - first) / width))
end

---@param lists moonlab.plot.Layer[] With the values in `y`.
---@param wanted_bins integer?
---@param log? boolean The values are logarithms, so whole ones are no reason for a bin each.
---@return moonlab.plot.Layer[] bars
---@return integer skipped
local function binned(lists, wanted_bins, log)
  local extent, most, layers = axes.extent(), 1, {}
  for _, list in ipairs(lists) do
    axes.cover(extent, list.y)
    most = math.max(most, #list.y)
  end
  extent.whole = extent.whole and not log
  local first, width, bins = bins_for(extent, most, wanted_bins)
  for place, list in ipairs(lists) do
    local layer = options.merge(list, { x = {}, y = {}, breadth = width / #lists })
    layer.low, layer.high = nil, nil
    for bin = 1, bins do
      layer.x[bin], layer.y[bin] = first + (bin - 1) * width + (place - 0.5) * layer.breadth, 0
    end
    for _, value in ipairs(list.y) do
      if math.abs(value) < math.huge then
        local bin = math.max(1, math.min(bins, (value - first) / width // 1 + 1))
        layer.y[bin] = layer.y[bin] + 1
      end
    end
    layers[place] = layer
  end
  return layers, extent.skipped
end

---Bins that are equally wide on a logarithmic axis. Extreme values join the outer bins, whose edges must be finite.
---@param lists moonlab.plot.Layer[]
---@param wanted_bins integer?
---@return table fields
local function logarithmic_histogram(lists, wanted_bins)
  local logarithms = {}
  for place, list in ipairs(lists) do
    logarithms[place] = options.merge(list, { y = {} })
    for i, value in ipairs(list.y) do
      local has_place = value > 0 and value < math.huge
      logarithms[place].y[i] = has_place and math.max(-250, math.min(math.log(value, 10), 250)) or math.huge
    end
  end
  local layers, skipped = binned(logarithms, wanted_bins, true)
  for _, layer in ipairs(layers) do
    layer.in_decades = true
    for i, x in ipairs(layer.x) do
      layer.x[i] = 10 ^ x
    end
  end
  return { layers = layers, note = axes.left_out_note(skipped, true) }
end

---@param given table
---@param wanted_bins integer?
---@return table picture
function M.histogram(given, wanted_bins)
  local lists = series.layers("plot.histogram", given, "bars")
  local layers, skipped = binned(lists, wanted_bins)
  local picture = { form = "chart", layers = layers, y_label = "count" }
  picture.note = axes.left_out_note(skipped)
  function picture.on_log_x()
    return logarithmic_histogram(lists, wanted_bins)
  end
  return picture
end

---@param caller string
---@param given any
---@return number[][] rows
---@return moonlab.plot.Extent extent
local function matrix(caller, given)
  local rows, extent = {}, axes.extent()
  for i, row in ipairs(options.argument(caller, "a matrix", given, options.list(options.table()))) do
    rows[i] = series.numbers(caller, ("row %d"):format(i), row)
    axes.cover(extent, rows[i])
    if #rows[i] ~= #rows[1] then
      errors.raise("%s: row %d has %d values, and row 1 has %d.", caller, i, #rows[i], #rows[1])
    end
  end
  if #(rows[1] or {}) == 0 then
    errors.raise("%s: a matrix is a list of rows of numbers, and this one is empty.", caller)
  elseif extent.low > extent.high then
    extent.low, extent.high = 0, 1
  end
  return rows, extent
end

---@param given any
---@param range number[]?
---@return table picture
function M.heatmap(given, range)
  local rows, extent = matrix("plot.heatmap", given)
  local shading = palette.shading(range and range[1] or extent.low, range and range[2] or extent.high)
  local numbered = #rows <= 20 and #rows[1] <= 20
  local function cell(column, row)
    return shading.colour(rows[row][column]), numbered and text.number(rows[row][column], 3) or nil
  end
  return { form = "cells", columns = #rows[1], rows = #rows, cell = cell, shading = shading, stretch = not numbered }
end

M.MOST_IMAGES = 64

---@param shown integer
---@param total integer
---@param noun string
---@return string? note
function M.first_of(shown, total, noun)
  return shown < total and ("The first %s of %s."):format(text.number(shown), text.count(total, noun)) or nil
end

---Matrices on one scale: grey, or orange below 0 and blue above.
---@param given any[]
---@param labels string[]?
---@param ramp? "signed"
---@return table picture
function M.images(given, labels, ramp)
  local matrices, images, low, high = {}, {}, math.huge, -math.huge
  for i = 1, math.min(math.max(1, #given), M.MOST_IMAGES) do
    local rows, extent = matrix("plot.images", given[i])
    matrices[i], low, high = rows, math.min(low, extent.low), math.max(high, extent.high)
  end
  local shading = palette.shading(low, high, ramp or (low < 0 and "signed" or "grey"))
  for i, rows in ipairs(matrices) do
    images[i] = { width = #rows[1], height = #rows, label = labels and labels[i] and tostring(labels[i]) }
    images[i].colour = function(x, y)
      return shading.colour(rows[y][x])
    end
  end
  return { form = "images", images = images, note = M.first_of(#images, #given, "image") }
end

---One channel of an image that is kept as a flat list, pixel after pixel.
---@param values number[]
---@param shape integer[] Height, width and channels.
---@param channel integer
---@return number[][] rows
function M.channel(values, shape, channel)
  local rows = {}
  for y = 1, shape[1] do
    rows[y] = {}
    for x = 1, shape[2] do
      rows[y][x] = values[((y - 1) * shape[2] + x - 1) * shape[3] + channel]
    end
  end
  return rows
end

---Each unit's weights, as an image for each channel that it sees.
---@param lists number[][]
---@param shape integer[]
---@param labels string[]
---@return table picture
function M.weight_images(lists, shape, labels)
  local matrices, names, channels = {}, {}, shape[3]
  for i = 1, math.min(#lists * channels, M.MOST_IMAGES) do
    local unit, channel = (i - 1) // channels + 1, (i - 1) % channels + 1
    matrices[i], names[i] =
      M.channel(lists[unit], shape, channel), labels[unit] .. (channels > 1 and "." .. channel or "")
  end
  local picture = M.images(matrices, names, "signed")
  picture.note = ("Blue is above 0, and orange below.%s %s"):format(
    channels > 1 and " 2.1 is what unit 2 makes of channel 1." or "",
    M.first_of(#matrices, #lists * channels, "image") or ""
  )
  return picture
end

---A grey or colour image, from values between 0 and 1.
---@param size { width: integer, height: integer, channels: integer }
---@param value_at fun(place: integer): number
---@return moonlab.plot.Image
function M.photograph(size, value_at)
  local function colour(x, y)
    local rgb, first = 0, ((y - 1) * size.width + x - 1) * size.channels
    for channel = 1, 3 do
      rgb = rgb << 8
        | math.floor(math.max(0, math.min(1, value_at(first + math.min(channel, size.channels)))) * 255 + 0.5)
    end
    return rgb
  end
  return { width = size.width, height = size.height, colour = colour }
end

return M
