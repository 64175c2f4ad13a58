-- An axis: its range, its ticks, and where a value falls on it.
local text = require("moonlab.support.text")

local M = {}

local LARGEST, SMALLEST = 1.7976931348623157e308, 1e-300

---@class moonlab.plot.Axis
---@field low number
---@field high number
---@field ticks { value: number, label: string }[]
---@field share fun(value: number?): number? From 0 at `low` to 1 at `high`; nil for what has no place.

---@class moonlab.plot.Extent
---@field low number
---@field high number
---@field whole boolean All values are whole numbers.
---@field log? boolean
---@field skipped integer Values that cannot be drawn.

---@param log? boolean
---@return moonlab.plot.Extent
function M.extent(log)
  return { low = math.huge, high = -math.huge, whole = true, log = log, skipped = 0 }
end

---Widens the extent to hold the values.
---@param extent moonlab.plot.Extent
---@param values number[]?
---@param count? integer
function M.cover(extent, values, count)
  if not values then
    return
  end
  local low, high, whole, least = extent.low, extent.high, extent.whole, extent.log and 0 or -math.huge
  for i = 1, count or #values do
    local value = values[i]
    if value and value > least and value < math.huge then
      low, high = value < low and value or low, value > high and value or high
      whole = whole and value % 1 == 0
    else
      extent.skipped = extent.skipped + 1
    end
  end
  extent.low, extent.high, extent.whole = low, high, whole
end

---The note for a picture that could not draw some of its values.
---@param count integer
---@param log? boolean An axis is logarithmic.
---@return string?
function M.left_out_note(count, log)
  if count == 0 then
    return nil
  end
  local why = log and "missing, infinite, or not above 0" or "missing or infinite"
  return ("Left out: %s (%s)."):format(text.count(count, "value"), why)
end

---1, 2 or 5 times a power of ten.
---@param least number
---@return number
function M.round_step(least)
  local power = 10 ^ math.floor(math.log(least, 10))
  for _, multiple in ipairs({ 1, 2, 5 }) do
    if multiple * power >= least * (1 - 1e-9) then
      return multiple * power
    end
  end
  return 10 * power
end

---@param value number
---@param step number
---@return string
local function tick_label(value, step)
  local label
  if math.abs(value) < step / 2 then
    label = "0"
  elseif step < 1e-5 or math.abs(value) >= 1e9 then
    local digits = math.floor(math.log(math.abs(value), 10)) - math.floor(math.log(step, 10) + 1e-9) + 1
    label = ("%." .. math.max(1, math.min(digits, 15)) .. "g"):format(value):gsub("e%+?(%-?)0*", "e%1")
  elseif step >= 1 then
    label = math.abs(value) < 1e4 and step < 1000 and ("%.0f"):format(value) or text.number(math.floor(value + 0.5))
  else
    label = ("%." .. -math.floor(math.log(step, 10) + 1e-9) .. "f"):format(value)
  end
  return (label:gsub("^%-", "−"))
end

---@param low number
---@param high number
---@param most number
---@param whole boolean
---@return table[]
local function even_ticks(low, high, most, whole)
  local ticks, step = {}, math.max(M.round_step(math.min(high / most - low / most, 1e308)), whole and 1 or 0)
  for multiple = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) do
    ticks[#ticks + 1] = { value = multiple * step, label = tick_label(multiple * step, step) }
  end
  local can_be_finer = step > (whole and 1 or 0) and most < 20
  if #ticks < 2 and can_be_finer then
    return even_ticks(low, high, most + 1, whole)
  end
  return ticks
end

---@param low number
---@param high number
---@param most number
---@return table[]
local function log_ticks(low, high, most)
  local first, last = math.floor(math.log(low, 10)), math.ceil(math.log(high, 10))
  local decades, ticks = math.log(high, 10) - math.log(low, 10), {}
  local stride = math.max(1, math.ceil(decades / most))
  for power = first - first % stride, last, stride do
    for _, multiple in ipairs(decades * 3 <= most and { 1, 2, 5 } or { 1 }) do
      local value = multiple * 10.0 ^ power
      if value >= low and value <= high then
        table.insert(ticks, { value = value, label = tick_label(value, 10.0 ^ power) })
      end
    end
  end
  return #ticks >= 2 and ticks or even_ticks(low, high, most, false)
end

---A linear axis works in quarters, so that the span between any two numbers is finite.
---@param value number
---@return number
local function quarter(value)
  return value / 4
end

---@param value number
---@return number
local function whole_of(value)
  return value * 4
end

---@param extent moonlab.plot.Extent
---@param most_ticks number
---@param settings { range?: number[], padding?: number, from_zero?: boolean }
---@return moonlab.plot.Axis
function M.new(extent, most_ticks, settings)
  local forth, back = extent.log and math.log or quarter, extent.log and math.exp or whole_of
  local low, high, range = extent.low, extent.high, settings.range
  if range and (range[1] > 0 or not extent.log) then
    low, high = range[1], range[2]
  elseif low > high then
    low, high = extent.log and 1 or 0, extent.log and 10 or 1
  elseif settings.from_zero and not extent.log then
    low, high = math.min(low, 0), math.max(high, 0)
  end
  low, high = forth(low), forth(high)
  local padding = range and 0 or (high - low) * (settings.padding or 0.04)
  if high - low <= math.max(math.abs(high) * 1e-13, SMALLEST) then
    padding = math.max(math.abs(high) * 0.1, (extent.whole or math.abs(high) < SMALLEST) and 0.25 or 0)
  end
  local on_zero = settings.from_zero and not extent.log
  -- Bars stand on the edge of the chart, so the end that is at 0 gets no padding.
  local starts_at_zero, ends_at_zero = on_zero and low == 0, on_zero and high == 0 and low < 0
  if not starts_at_zero then
    low = low - padding
  end
  if not ends_at_zero then
    high = high + padding
  end
  local least, span = extent.log and 0 or -math.huge, high - low
  local axis = { low = math.max(back(low), extent.log and SMALLEST or -LARGEST), high = math.min(back(high), LARGEST) }
  local whole = extent.whole and not (range and (range[1] % 1 ~= 0 or range[2] % 1 ~= 0))
  axis.ticks = (extent.log and log_ticks or even_ticks)(axis.low, axis.high, math.max(2, most_ticks), whole)
  function axis.share(value)
    if value and value > least and value < math.huge then
      return (forth(value) - low) / span
    end
    return nil
  end
  return axis
end

---An axis with names at 1, 2, ...
---@param names string[]
---@return moonlab.plot.Axis
function M.of_names(names)
  local axis = M.new(M.extent(), 2, { range = { 0.4, #names + 0.6 } })
  axis.ticks = {}
  for i, name in ipairs(names) do
    axis.ticks[i] = { value = i, label = name }
  end
  return axis
end

return M
